#include "model/tune/given_patch.h"

#include <fmt/core.h>

#include <span>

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
        const bool isEscape = heading[i] == '\\';
        if (isEscape) ++i;
        if (isEscape && std::isdigit(static_cast<unsigned char>(heading[i])) != 0) {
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

void refuseOtherThanEdit(std::string_view line, const Path& diff, int lineOfDiff) {
    for (const char* start :
         {"rename from ", "copy from ", "old mode ", "new file mode 100755", "new file mode 120000",
          "deleted file mode ", "Binary files ", "GIT binary patch", "Only in "}) {
        if (line.starts_with(start))
            throw Failure(
                diff, lineOfDiff,
                fmt::format("has {}, and a trial can only edit and add Python files", excerpt(line)));
    }
}

/// Git gives such a file no hunk. Here it gets one empty line, so that any diff can show it.
bool makesEmptyFile(std::span<const std::string_view> lines) {
    return lines.size() > 2 && lines[0].starts_with("diff --git ") &&
           lines[1].starts_with("new file mode ") && lines[2].find("..e69de29") != std::string_view::npos;
}

/// The counts in a hunk's heading are not used, as those who write one themselves seldom get them right.
std::vector<FileDiff> fileDiffsIn(std::string_view text, const Path& diff) {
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
            refuseOtherThanEdit(line, diff, number);
            if (makesEmptyFile(std::span(lines).subspan(i)))
                files.push_back({number,
                                 "/dev/null",
                                 nameIn("+++ " + std::string(line.substr(
                                                     line.rfind(line.ends_with('"') ? " \"" : " b/") + 1))),
                                 {{number, 0, {{'+'}}}}});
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
            if (line.sign == '+' && trimmed(line.text).starts_with('@')) addDecorated();
        }
        return true;
    }

    python::Change change;
    python::LineNumbers decorated;  // those of the functions that get a new decorator, such as a cache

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

    void addDecorated() {
        const auto indentOf = [&](std::size_t line) { return lines_[line].find_first_not_of(" \t"); };
        std::size_t header = next_;
        while (header < lines_.size() && trimmed(lines_[header]).starts_with('@')) ++header;
        for (std::size_t line = header; line < lines_.size(); ++line) {
            if (line > header && indentOf(line) <= indentOf(header) &&
                !trimmed(lines_[line]).starts_with(')'))
                return;
            decorated.insert(static_cast<int>(line) + 1);
        }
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

/// Empty if it is not there. `diff -u` names the user's file and a copy of it, and the hunks fit the first.
Path existingFileOf(const FileDiff& part, const Path& top) {
    for (const std::string& name : {part.oldName, part.newName}) {
        for (const Path& reading : readingsOf(name)) {
            if (reading.extension() == ".py" && fs::is_regular_file(top / reading))
                return fs::canonical(top / reading);
        }
    }
    return {};
}

/// Git's paths start at the top of the repository, wherever it is run.
Path topOf(const std::vector<FileDiff>& parts, std::vector<Path> folders) {
    Path repository = folders.front();
    while (repository.has_relative_path() && !fs::exists(repository / ".git"))
        repository = repository.parent_path();
    if (repository.has_relative_path()) folders.push_back(repository);
    for (const Path& folder : folders) {
        const auto fits = [&](const FileDiff& part) {
            return part.oldName == "/dev/null" || !existingFileOf(part, folder).empty();
        };
        if (std::ranges::all_of(parts, fits)) return folder;
    }
    return folders.front();
}

Path fileOf(const FileDiff& part, const Path& diff, const Path& top) {
    if (part.newName == "/dev/null")
        throw Failure(diff, part.lineOfDiff, "deletes a file, which a trial cannot do; leave that out");
    const Path named = fs::weakly_canonical(top / readingsOf(part.newName).front());
    const bool isNew = part.oldName == "/dev/null";
    if (isNew && fs::exists(named))
        throw Failure(diff, part.lineOfDiff, fmt::format("makes {}, which is there already", named.native()));
    const Path existing = isNew ? Path() : existingFileOf(part, top);
    if (!isNew && existing.empty() && named.extension() == ".py")
        throw Failure(diff, part.lineOfDiff, fmt::format("edits {}, which is not there", named.native()));
    return existing.empty() ? named : existing;
}

}  // namespace

Candidate givenPatch(const Path& diff, const std::vector<Path>& folders) {
    const std::string text = readBytes(diff, maxSourceBytes);
    Candidate candidate{.kind = Candidate::Kind::Given, .name = diff, .mayFreeMemory = true};
    const std::vector<FileDiff> parts = fileDiffsIn(text, diff);
    const Path top = topOf(parts, folders);
    for (const FileDiff& part : parts) {
        const Path file = fileOf(part, diff, top);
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
        candidate.lines[file] = fitter.decorated;
    }
    if (candidate.fix.changes.empty())
        throw Failure(diff, "holds no edit. Give a unified diff, as 'git diff' or 'diff -u' writes one");
    return candidate;
}

}  // namespace stagescope::tune
