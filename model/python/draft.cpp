#include "model/python/draft.h"

#include <algorithm>

#include "model/python/source_lines.h"

namespace stagescope::python {
namespace {

using Role = Edit::Role;

bool addsLines(const Edit& edit) {
    return edit.begin == edit.end && edit.text.ends_with('\n');
}

bool isProbe(const Edit& edit) {
    return edit.role != Role::Plain && edit.role != Role::FollowsStatement;
}

bool editsClash(const Edit& one, const Edit& other) {
    const auto isWithinLine = [](const Edit& edit) {
        return edit.begin == edit.end && !addsLines(edit) && !edit.text.empty() && !isProbe(edit);
    };
    if (one == other) return false;
    if (one.begin == other.begin && isWithinLine(one) && isWithinLine(other)) return true;
    return one.begin < other.end && other.begin < one.end;
}

/// What ends one statement's work goes before what prepares for the next, an inner block ends first, and an
/// outer probe opens first.
auto orderOf(const Edit& edit) {
    enum class Rank { EndsStatement, Prepares, Opens, Within, Closes, EndsFile };
    Rank rank = addsLines(edit) ? Rank::Prepares : Rank::Within;
    auto depth = static_cast<std::ptrdiff_t>(edit.reach);
    if (edit.role == Role::OpensProbe) rank = Rank::Opens;
    if (edit.role == Role::ClosesProbe) rank = Rank::Closes;
    if (edit.role == Role::FollowsStatement || edit.role == Role::ProbeLine) {
        // A last line that has no line end is given one.
        rank = edit.text.starts_with('\n') ? Rank::EndsFile : Rank::EndsStatement;
        depth = static_cast<std::ptrdiff_t>(edit.text.find_first_not_of("\n \t"));
    }
    return std::tuple(edit.begin, edit.end, rank, -depth, isProbe(edit));
}

class LineFinder {
public:
    explicit LineFinder(std::string_view text) {
        for (const std::string_view line : sourceLines(text)) starts_.push_back(line.begin() - text.begin());
    }

    [[nodiscard]] int lineAt(std::size_t place) const {
        return std::max(1, static_cast<int>(std::ranges::upper_bound(starts_, place) - starts_.begin()));
    }

    void addLinesOf(Extent extent, LineNumbers& lines) const {
        if (extent.begin == extent.end) return;
        for (int line = lineAt(extent.begin); line <= lineAt(extent.end - 1); ++line) lines.insert(line);
    }

private:
    std::vector<std::size_t> starts_;
};

}  // namespace

bool clash(const Change& one, const Change& other) {
    return std::ranges::any_of(one, [&](const Edit& edit) {
        return std::ranges::any_of(other, [&](const Edit& another) { return editsClash(edit, another); });
    });
}

LineNumbers linesEditedBy(const Change& change, const std::string& source) {
    const LineFinder finder(source);
    LineNumbers lines;
    for (const Edit& edit : change) {
        finder.addLinesOf({edit.begin, edit.end}, lines);
        if (!addsLines(edit) && !edit.text.empty()) lines.insert(finder.lineAt(edit.begin));
    }
    return lines;
}

Draft::Draft(const std::string& source, const std::vector<Change>& changes) : written_(changes.size()) {
    struct Shared {
        Edit edit;
        std::vector<std::size_t> changes;  // that make it
    };
    std::vector<Shared> all;
    for (std::size_t change = 0; change < changes.size(); ++change) {
        const auto ofOthers = std::ssize(all);
        for (const Edit& edit : changes[change]) {
            const auto same = std::ranges::find(all.begin(), all.begin() + ofOthers, edit, &Shared::edit);
            if (isProbe(edit) || same == all.begin() + ofOthers) {
                all.push_back({edit, {change}});
            } else {
                same->changes.push_back(change);
            }
        }
    }
    std::ranges::stable_sort(all, {}, [](const Shared& shared) { return orderOf(shared.edit); });
    Change edits;
    std::ranges::transform(all, std::back_inserter(edits), &Shared::edit);
    std::vector<Extent> places;
    text_ = withEdits(source, edits, &places);

    const LineFinder before(source);
    const LineFinder after(text_);
    std::size_t from = 0;
    std::size_t to = 0;
    const auto followUpTo = [&](std::size_t end) {
        if (from == end) return;
        const int shift = after.lineAt(to) - before.lineAt(from);
        for (int line = before.lineAt(from); line <= before.lineAt(end - 1); ++line)
            moves_.emplace(line, line + shift);
    };
    for (std::size_t i = 0; i < all.size(); ++i) {
        followUpTo(edits[i].begin);
        for (const std::size_t change : all[i].changes) after.addLinesOf(places[i], written_[change]);
        from = edits[i].end;
        to = places[i].end;
    }
    followUpTo(source.size());
}

LineNumbers Draft::linesFrom(const LineNumbers& ofSource) const {
    LineNumbers lines;
    for (const auto& [was, is] : moves_) {
        if (ofSource.contains(was)) lines.insert(is);
    }
    return lines;
}

}  // namespace stagescope::python
