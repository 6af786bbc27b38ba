#include "model/record/processes/unrecorded_pythons.h"

#include <fmt/core.h>
#include <unistd.h>

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <fstream>

#include "model/base/text.h"
#include "model/record/processes/process_files.h"
#include "model/record/processes/supervisor.h"
#include "model/run/manifest/manifest.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;
using Words = std::vector<std::string>;

std::chrono::nanoseconds cpuTimeOf(pid_t process) {
    clockid_t clock = 0;
    return clock_getcpuclockid(process, &clock) == 0 ? timeOn(clock) : 0ns;
}

std::optional<std::string> valueOf(const Words& variables, const std::string& name) {
    const auto found =
        std::ranges::find_if(variables, [&](const std::string& one) { return one.starts_with(name + "="); });
    return found == variables.end() ? std::nullopt : std::optional(found->substr(name.size() + 1));
}

struct PythonArguments {
    std::string flags;  // the letters of its options
    Path script;
    std::string module;  // both are empty for code that is given otherwise

    explicit PythonArguments(const Words& words) {
        for (std::size_t i = 1; i < words.size() && words[i] != "-"; ++i) {
            const std::string& word = words[i];
            if (!word.starts_with('-')) {
                script = word;
                return;
            }
            if (word.starts_with("--")) continue;
            const std::size_t withValue = word.find_first_of("cmWX");
            flags += word.substr(0, withValue);
            if (withValue == std::string::npos) continue;
            std::string value = word.substr(withValue + 1);
            if (value.empty() && i + 1 < words.size()) value = words[++i];
            if (word[withValue] == 'm') module = value;
            if (word[withValue] == 'c' || word[withValue] == 'm') return;
        }
    }

    [[nodiscard]] bool has(char flag) const { return flags.find(flag) != std::string::npos; }

    /// Tools that are written in Python often shut out PYTHONPATH, as poetry under pipx and gcloud do. They
    /// are no more a part of the pipeline's code than any other program is.
    [[nodiscard]] bool runsInstalledTool() const {
        std::error_code ignored;
        const bool isElsewhere =
            script.is_absolute() && fs::relative(script, ignored).native().starts_with("../");
        return isElsewhere && (has('S') || !script.has_extension());
    }

    /// These start further Pythons, in environments of their own.
    [[nodiscard]] bool installsPackages() const {
        static const QRegularExpression installer(R"(^(pip[\d.]*|ensurepip|venv|virtualenv|build)$)");
        return installer.match(QString::fromStdString(module + script.filename().native())).hasMatch();
    }
};

bool isPython(const Words& command) {
    static const QRegularExpression python(R"((^|/)(python|pypy)[\d.]*t?$)");
    return !command.empty() && python.match(QString::fromStdString(command.front())).hasMatch();
}

/// Empty if it is recorded, or is no Python of the pipeline's. The names are those of the recorder's hook.
std::string whyUnrecorded(const PythonArguments& arguments, const Words& variables) {
    if (arguments.runsInstalledTool()) return {};
    for (const char flag : {'I', 'E', 'S'}) {
        if (arguments.has(flag))
            return fmt::format("a Python was started with -{}, which shuts the recorder out", flag);
    }
    if (!valueOf(variables, "STAGESCOPE_RECORD_DIR"))
        return "a Python was started with a cleared environment, which shuts the recorder out";
    if (valueOf(variables, "PYTHONPATH").value_or("").find(recorderMark) == std::string::npos)
        return "a Python was started with PYTHONPATH replaced; add to it instead, as in "
               "PYTHONPATH=$PYTHONPATH:src";
    return {};
}

}  // namespace

void UnrecordedPythons::lookAt(pid_t process, std::optional<std::string> stage) {
    if (const Words command = wordsIn(folderOfProcess(process) / "cmdline", '\0'); isPython(command)) {
        const PythonArguments arguments(command);
        if (arguments.installsPackages()) return;
        const std::string cause =
            whyUnrecorded(arguments, wordsIn(folderOfProcess(process) / "environ", '\0'));
        // The variables also read as empty if it has just ended, or has become another user's.
        const auto isStillThere = [&] {
            return std::ifstream(folderOfProcess(process) / "environ") &&
                   wordsIn(folderOfProcess(process) / "cmdline", '\0') == command;
        };
        if (!cause.empty() && isStillThere()) {
            Python& python = found_.try_emplace(process, Python{stage, cause}).first->second;
            python.used = std::max(python.used, cpuTimeOf(process));
            python.mayBeProbe = arguments.script.empty() && arguments.module.empty();
        }
        if (const auto announced = stageAnnouncedBy(process, scratch_)) stage = announced;
    }
    for (const pid_t child : childrenOf(process)) lookAt(child, stage);
}

std::chrono::nanoseconds UnrecordedPythons::look() {
    constexpr int restPerWork = 100;
    const auto before = timeOn(CLOCK_THREAD_CPUTIME_ID);
    for (const pid_t child : childrenOf(getpid())) lookAt(child, {});
    const auto rest = restPerWork * (timeOn(CLOCK_THREAD_CPUTIME_ID) - before);
    return std::clamp<std::chrono::nanoseconds>(rest, 50ms, 1s);
}

std::vector<recording::Gap> UnrecordedPythons::gaps(const std::string& commandStage) const {
    constexpr auto longestProbe = 250ms;  // launchers ask a Python for its version and its paths
    constexpr auto leastWork = 100ms;
    std::map<std::pair<std::string, std::string>, std::chrono::nanoseconds> used;
    for (const auto& [process, python] : found_) {
        if (!python.mayBeProbe || python.used > longestProbe)
            used[{python.stage.value_or(commandStage), python.cause}] += python.used;
    }
    std::vector<recording::Gap> gaps;
    for (const auto& [gap, time] : used) {
        if (time >= leastWork) gaps.push_back({gap.first, gap.second});
    }
    return gaps;
}

std::string recordingOfGap(const recording::Gap& gap) {
    const QJsonObject entry{{"stage", QString::fromStdString(gap.stage)},
                            {"cause", QString::fromStdString(gap.cause)}};
    const QJsonObject file{{"format", QString::fromUtf8(recording::formatName)},
                           {"version", static_cast<qint64>(recording::version)},
                           {"gaps", QJsonArray{entry}},
                           {"processes", QJsonArray()}};
    return QJsonDocument(file).toJson().toStdString();
}

}  // namespace stagescope
