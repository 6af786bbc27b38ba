#include "model/import/speedscope/collapsed.h"

#include <QRegularExpression>

#include <charconv>
#include <cmath>

#include "model/base/text.h"
#include "model/import/speedscope/own_files.h"

namespace stagescope::speedscope {
namespace {

/// py-spy writes "function (file:line)", and Python's own sampler and Austin "file:function:line".
FileFrame collapsedFrame(std::string_view spelled) {
    static const QRegularExpression functionFirst(
        R"(^(?<function>.*?) \((?<file>.+?)(:(?<line>\d{1,9}))?\)$)");
    static const QRegularExpression fileFirst(R"(^(?<file>.+):(?<function>[^:]+):(?<line>\d{1,9})$)");
    const QString text = QString::fromUtf8(spelled);
    FileFrame whole{std::string(spelled)};
    if (whole.isLabel()) return whole;
    for (const QRegularExpression* form : {&functionFirst, &fileFirst}) {
        if (const auto match = form->match(text); match.hasMatch())
            return {match.captured("function").toStdString(),
                    match.captured("file").replace('\\', '/').toStdString(), match.captured("line").toInt()};
    }
    return whole;
}

/// Without the blanks at its end, and empty for a comment.
std::string_view contentOfLine(std::string_view line) {
    return line.starts_with('#') ? "" : line.substr(0, line.find_last_not_of(" \t\r") + 1);
}

std::optional<double> countAtEndOf(std::string_view line) {
    const std::size_t blank = line.find_last_of(" \t");
    if (blank == std::string_view::npos) return {};
    double count = 0;
    const auto [end, error] = std::from_chars(line.begin() + blank + 1, line.end(), count);
    const bool isCount = error == std::errc() && end == line.end() && std::isfinite(count) && count >= 0;
    return isCount ? std::optional(count) : std::nullopt;
}

}  // namespace

bool hasCollapsedName(const Path& file) {
    static const QRegularExpression name(R"((\.collapsed|\.folded|^collapsed_\d+\.txt)(\.gz)?$)");
    return name.match(QString::fromStdString(file.filename())).hasMatch();
}

bool looksCollapsed(std::string_view start) {
    std::vector<std::string_view> lines = split(start, '\n');
    if (lines.size() > 1) lines.pop_back();  // it may be cut
    const auto fits = [](std::string_view line) {
        return contentOfLine(line).empty() || countAtEndOf(contentOfLine(line));
    };
    return start.find(';') != std::string_view::npos && std::ranges::all_of(lines, fits) &&
           std::ranges::any_of(lines, [](std::string_view line) { return !contentOfLine(line).empty(); });
}

Content readCollapsed(std::string_view text, const Path& file, const std::string& stage) {
    Collector stacks;
    Draft& draft = stacks.draftOf(stage);
    stacks.content.isSampled[metrics::samples().name()] = true;
    std::int64_t number = 0;
    for (const std::string_view whole : split(text, '\n')) {
        ++number;
        const std::string_view line = contentOfLine(whole);
        if (line.empty()) continue;
        const std::optional<double> count = countAtEndOf(line);
        if (!count)
            throw Failure(file, number, "does not end in a blank and a count, as a collapsed stack does");
        const auto frames = split(contentOfLine(line.substr(0, line.find_last_of(" \t"))), ';');
        if (frames.size() > deepestStack) throw Failure(file, number, tooDeep());
        Costs::Id path = Costs::none;
        for (const std::string_view frame : frames) {
            if (!frame.empty()) path = stacks.enter(draft, path, stacks.frameOf(frame, collapsedFrame));
        }
        if (!stacks.spend(draft, metrics::samples(), path, *count))
            throw Failure(file, number, "the counts " + tooHeavy);
    }
    stacks.content.mixesLibrariesWithOwnCode = !markLibraries(stacks.frames, file);
    return std::move(stacks).finish();
}

}  // namespace stagescope::speedscope
