#include "model/tune/given_patch.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/source/lines.h"

namespace stagescope::tune {
namespace {

namespace fs = std::filesystem;

struct Hunk {
    struct Line {
        char sign = ' ';
        std::string_view text;
        bool hasEnd = true;
    };

    int lineOfDiff = 0;
    std::size_t start = 0;  // where it says that it applies, from 0
    std::vector<Line> lines;
};

struct FileDiff {
    int lineOfDiff = 0;
    std::string oldName, newName;
    std::vector<Hunk> hunks;
};

/// Git quotes a name that is not ASCII, and `diff` puts a time after it.
std::string nameIn(std::string_view heading) {
    heading = trimmed(split(heading.substr(4), '\t').front());
    if (heading.size() < 2 || !heading.starts_with('"')) return std::string(heading);
    std::string name;
    for (std::size_t i = 1; i + 1 < heading.size(); ++i) {
        if (heading[i] == '\\' && std::isdigit(static_cast<unsigned char>(heading[++i])) != 0) {
            name += static_cast<char>(std::strtol(std::string(heading.substr(i, 3)).c_str(), nullptr, 8));
            i += 2;
        } else {
            name += heading[i];
        }
    }
    return name;
}

Hunk hunkOpenedBy(std::string_view heading, int lineOfDiff) {
    const std::string numbers(heading.substr(std::min(heading.find('-') + 1, heading.size())));
    char* rest = nullptr;
    const std::size_t first = std::strtoul(numbers.c_str(), &rest, 10);
    // An empty side is numbered by the line before it.
    const bool isEmpty = std::string_view(rest).starts_with(",0 ");
    return {lineOfDiff, isEmpty || first == 0 ? first : first - 1};
}

/// The counts in a hunk's heading are not used, as those who write one themselves seldom get them right.
std::vector<FileDiff> fileDiffsIn(std::string_view text) {
    const std::vector<std::string_view> lines = sourceLines(text);
    std::vector<FileDiff> files;
    Hunk* hunk = nullptr;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const std::string_view line = lines[i];
        const int number = static_cast<int>(i) + 1;
        const bool endsMail = line == "-- " && i + 4 >= lines.size();
        if (line.starts_with("--- ") && i + 1 < lines.size() && lines[i + 1].starts_with("+++ ")) {
            files.push_back({number, nameIn(line), nameIn(lines[i + 1])});
            hunk = nullptr;
            ++i;
        } else if (line.starts_with("@@") && !files.empty()) {
            hunk = &files.back().hunks.emplace_back(hunkOpenedBy(line, number));
        } else if (hunk && line.starts_with('\\') && !hunk->lines.empty()) {
            hunk->lines.back().hasEnd = false;
        } else if (hunk && line.empty()) {
            hunk->lines.emplace_back();  // an editor has taken the space off an empty line
        } else if (hunk && !endsMail &&
                   std::string_view(" +-").find(line.front()) != std::string_view::npos) {
            hunk->lines.push_back({line.front(), line.substr(1)});
        } else {
            hunk = nullptr;
        }
    }
    return files;
}

class HunkFitter {
public:
    explicit HunkFitter(const std::string& source) : source_(source), lines_(sourceLines(source)) {}

    /// False if its old lines are nowhere after those of the hunk before it.
    bool add(Hunk hunk) {
        while (!hunk.lines.empty() && hunk.lines.back().sign == ' ' && hunk.lines.back().text.empty())
            hunk.lines.pop_back();
        const std::optional<std::size_t> place = nearestFit(hunk);
        if (!place) return false;
        next_ = *place;
        bool isInEdit = false;
        for (const Hunk::Line& line : hunk.lines) {
            if (line.sign != ' ' && !isInEdit) change.push_back({startOf(next_), startOf(next_)});
            isInEdit = line.sign != ' ';
            if (line.sign != '+') ++next_;
            if (line.sign == '-') change.back().end = startOf(next_);
            if (line.sign == '+') addLine(line);
        }
        return true;
    }

    python::Change change;

private:
    [[nodiscard]] std::size_t startOf(std::size_t line) const {
        return line < lines_.size() ? lines_[line].data() - source_.data() : source_.size();
    }

    static std::string_view withoutMark(std::string_view line) {
        return line.starts_with("\xEF\xBB\xBF") ? line.substr(3) : line;
    }

    static std::string_view bare(std::string_view line) {
        return withoutMark(line.substr(0, line.find_last_not_of(" \t") + 1));
    }

    void addLine(const Hunk::Line& line) {
        python::Edit& edit = change.back();
        const bool followsOpenLine = edit.text.empty() && edit.begin == source_.size() && !lines_.empty() &&
                                     !source_.ends_with('\n') && !source_.ends_with('\r');
        edit.text += fmt::format("{}{}{}", followsOpenLine ? "\n" : "", withoutMark(line.text),
                                 line.hasEnd ? "\n" : "");
    }

    [[nodiscard]] std::optional<std::size_t> nearestFit(const Hunk& hunk) const {
        std::vector<std::string_view> old;
        for (const Hunk::Line& line : hunk.lines) {
            if (line.sign != '+') old.push_back(bare(line.text));
        }
        const auto distance = [&](std::size_t place) {
            return std::max(place, hunk.start) - std::min(place, hunk.start);
        };
        std::optional<std::size_t> best;
        for (std::size_t place = next_; place + old.size() <= lines_.size(); ++place) {
            const bool fits =
                std::ranges::equal(old, std::span(lines_).subspan(place, old.size()), {}, {}, bare);
            if (fits && (!best || distance(place) < distance(*best))) best = place;
        }
        return best;
    }

    const std::string& source_;
    std::vector<std::string_view> lines_;
    std::size_t next_ = 0;
};

/// The name as it is, and without its first folder, which is usually `a` or `b`.
std::vector<Path> readingsOf(const std::string& name) {
    const std::size_t slash = name.find('/');
    if (slash == std::string::npos || slash == 0) return {name};
    const bool hasPrefix = name.starts_with("a/") || name.starts_with("b/");
    const std::string rest = name.substr(slash + 1);
    return {hasPrefix ? rest : name, hasPrefix ? name : rest};
}

Path fileOf(const FileDiff& part, const Path& diff, const std::vector<Path>& folders) {
    if (part.newName == "/dev/null")
        throw Failure(diff, part.lineOfDiff, "deletes a file, which a trial cannot do; leave that out");
    if (part.oldName == "/dev/null") {
        const Path file = fs::weakly_canonical(folders.front() / readingsOf(part.newName).front());
        if (fs::exists(file))
            throw Failure(diff, part.lineOfDiff,
                          fmt::format("makes {}, which is there already", file.native()));
        return file;
    }
    // `diff -u` names the user's file and a copy of it, in either order. The hunks fit the first.
    for (const std::string& name : {part.oldName, part.newName}) {
        for (const Path& reading : readingsOf(name)) {
            for (const Path& folder : folders) {
                if (reading.extension() == ".py" && fs::is_regular_file(folder / reading))
                    return fs::canonical(folder / reading);
            }
        }
    }
    const Path file = folders.front() / readingsOf(part.newName).front();
    if (file.extension() != ".py") return file;
    throw Failure(diff, part.lineOfDiff, fmt::format("edits {}, which is not there", file.native()));
}

}  // namespace

Candidate givenPatch(const Path& diff, const std::vector<Path>& folders) {
    const std::string text = readText(diff, maxSourceBytes);
    Candidate candidate{.kind = Candidate::Kind::Given, .name = diff, .mayFreeMemory = true};
    for (const FileDiff& part : fileDiffsIn(text)) {
        const Path file = fileOf(part, diff, folders);
        const std::string name = file.lexically_proximate(folders.front());
        if (file.extension() != ".py")
            throw Failure(diff, part.lineOfDiff,
                          fmt::format("edits {}, and only edits to Python files can be checked", name));
        if (candidate.fix.changes.contains(file))
            throw Failure(diff, part.lineOfDiff,
                          fmt::format("edits {} a second time; give one diff of it", name));
        const std::string source = fs::exists(file) ? readBytes(file, maxSourceBytes) : "";
        HunkFitter fitter(source);
        for (const Hunk& hunk : part.hunks) {
            if (!fitter.add(hunk))
                throw Failure(diff, hunk.lineOfDiff,
                              fmt::format("has a hunk whose old lines are not in {}", name));
        }
        if (fitter.change.empty()) continue;
        if (candidate.site.empty())
            candidate.site = fmt::format(
                "{}:{}", name, sourceLines(source.substr(0, fitter.change.front().begin)).size() + 1);
        candidate.fix.changes[file] = fitter.change;
    }
    if (candidate.fix.changes.empty())
        throw Failure(diff, "holds no edit. Give a unified diff, as 'git diff' or 'diff -u' writes one");
    return candidate;
}

}  // namespace stagescope::tune
