#include "model/record/processes/likely_pythons.h"

#include <QRegularExpression>
#include <QStandardPaths>

#include "model/record/shell_words.h"

namespace stagescope {
namespace {

QRegularExpression whole(const QString& pattern) {
    return QRegularExpression(QRegularExpression::anchoredPattern(pattern));
}

bool is(const QRegularExpression& kind, const QString& word) {
    return kind.match(word).hasMatch();
}

const QRegularExpression python = whole(R"((.*/)?python[\d.]*t?)");
const QRegularExpression shell = whole("(.*/)?(sh|bash|dash|zsh|ksh)");
const QRegularExpression shellScriptOption = whole("-[a-z]*c");
const QRegularExpression assignment = whole(R"((?s)[A-Za-z_]\w*=.*)");
const QRegularExpression option = whole("-.+");

// Programs that run the rest of their arguments with the same Python.
const QRegularExpression wrapper = whole("(.*/)?(env|exec|export|time|nice|nohup|timeout|stdbuf)");
const QRegularExpression wrapperArgument = whole(R"(-.*|[\d.]+[smhd]?)");

// Programs whose `run` chooses the environment. An option that is missing here only makes the question fail.
const QRegularExpression launcher = whole("(.*/)?(uv|poetry|pdm|pipenv|hatch|pixi|conda|mamba|micromamba)");
const QRegularExpression launcherOptionWithValue = whole(
    "-[CPefinprw]|--(cache-dir|color|config-file|config-setting|cwd|default-index|directory|env|env-file|"
    "environment|exclude-newer|extra|extra-index-url|find-links|group|index|index-strategy|index-url|link-"
    "mode|"
    "manifest-path|name|no-extra|no-group|only-group|package|prefix|prerelease|project|python|resolution|"
    "root-prefix|venv|with|with-editable|with-requirements)");
const QRegularExpression uvOptionWithoutValue = whole("-n");
const QRegularExpression uvKindOfProgram = whole("-[ms]|--(module|script|gui-script)");

QByteArray startOf(const QString& path) {
    QFile file(path);
    return QFileInfo(path).isFile() && file.open(QIODevice::ReadOnly) ? file.read(1 << 16) : QByteArray();
}

/// Follows a command through wrappers, shells and shebangs, without running any of it.
class Search {
public:
    QList<PythonCommand> found;

    /// `place` is the folder and the variables that the command is run with.
    void follow(QStringList words, PythonCommand place, int depth = 0) {
        constexpr int deepest = 6;  // a script can name itself as its interpreter
        skipWrappers(words, place);
        if (words.isEmpty() || depth > deepest) return;
        const QString program = words.front();
        const qsizetype script = words.indexOf(shellScriptOption) + 1;
        if (is(python, program)) {
            add(place, {program});
        } else if (is(shell, program) && script > 0) {
            followShell(words.value(script), place, depth);
        } else if (is(launcher, program)) {
            followLauncher(words, place, depth);
        } else {
            followShebang(words, place, depth);
        }
        // A program that is not known, such as mpirun, may be given a Python or have one beside it.
        if (!is(python, program)) {
            for (const QString& word : words.filter(python)) add(place, {word});
            if (program.contains('/') && depth == 0) add(place, {program.section('/', 0, -2) + "/python"});
        }
    }

    void addUsual(const PythonCommand& place) {
        for (const char* name : {"python", "python3", ".venv/bin/python"}) add(place, {name});
    }

private:
    void add(PythonCommand place, const QStringList& words) {
        place.words = words;
        if (!found.contains(place)) found << place;
    }

    static void skipWrappers(QStringList& words, PythonCommand& place) {
        for (bool wrapped = false; !words.isEmpty(); words.removeFirst()) {
            const QString word = words.front();
            if (is(assignment, word)) {
                place.variables << word;
            } else if (is(wrapper, word)) {
                wrapped = true;
            } else if (wrapped && (word == "-C" || word == "-u") && words.size() > 1) {
                words.removeFirst();
                if (word == "-C") place.folder.cd(words.front());
            } else if (!wrapped || !is(wrapperArgument, word)) {
                return;
            }
        }
    }

    void followShell(const QString& script, PythonCommand place, int depth) {
        for (const QStringList& words : simpleCommands(script)) {
            if (words.front() == "cd") {
                mayLaunch_ = place.folder.cd(words.back()) && mayLaunch_;
            } else if (words.front() == "export") {
                place.variables << words.filter(assignment);
            } else if (words.size() == 2 && words.back().endsWith("bin/activate")) {
                add(place, {words.back().section('/', 0, -2) + "/python"});
            } else if (words.front() != "set") {
                follow(words, place, depth + 1);
                mayLaunch_ = false;
            }
        }
        addUsual(place);
    }

    /// Only options are copied, so whatever is misunderstood, the user's program is not among the words.
    void followLauncher(QStringList words, const PythonCommand& place, int depth) {
        QStringList launch = {words.takeFirst()};
        const bool isUv = QFileInfo(launch.front()).fileName() == "uv";
        bool runs = false;
        while (!words.isEmpty() && (is(option, words.front()) || (!runs && words.front() == "run"))) {
            const QString word = words.takeFirst();
            runs = runs || word == "run";
            if (word == "--") break;
            if (isUv && is(uvKindOfProgram, word)) continue;
            launch << word;
            if (is(launcherOptionWithValue, word) && !(isUv && is(uvOptionWithoutValue, word)) &&
                !words.isEmpty())
                launch << words.takeFirst();
        }
        if (!runs || words.isEmpty()) return;
        // uv gives a script that lists its own dependencies an environment apart from the project's.
        if (isUv && startOf(place.folder.filePath(words.front())).contains("# /// script"))
            launch << "--no-project" << "--with-requirements" << words.front();
        if (mayLaunch_) add(place, launch << (is(python, words.front()) ? words.front() : "python"));
        mayLaunch_ = false;
        follow(words, place, depth + 1);
    }

    void followShebang(QStringList words, const PythonCommand& place, int depth) {
        const QString program = words.takeFirst();
        const QString path =
            program.contains('/') ? place.folder.filePath(program) : QStandardPaths::findExecutable(program);
        const QByteArray start = startOf(path);
        if (!start.startsWith("#!")) return;
        const QString line = QString::fromUtf8(start.mid(2)).section('\n', 0, 0);
        follow(simpleCommands(line).value(0) << path << words, place, depth + 1);
        add(place, {QFileInfo(path).path() + "/python"});
    }

    // A launcher may create or update an environment, so it is asked only if the command is sure to run it.
    bool mayLaunch_ = true;
};

}  // namespace

QList<PythonCommand> likelyPythons(const QStringList& command) {
    const PythonCommand here{.folder = QDir(".")};  // its full name may not be UTF-8
    Search search;
    search.follow(command, here);
    search.addUsual(here);
    return search.found;
}

}  // namespace stagescope
