#include "model/compare/pairing.h"

#include "model/compare/site_matching.h"

namespace stagescope {
namespace {

/// Of all stages, so that narrowing to one does not change what is paired.
SiteMatches matchLines(const RunDiff& diff, const LineMatching& lines) {
    const View& view = findView(lines.view);
    return matchSites(view.build(Scope::of(diff.before.run)), *diff.sourcesBefore,
                      view.build(Scope::of(diff.after.run)), *diff.sourcesAfter);
}

const SiteMatch* matchOf(const SiteMatches& matches, const LineMatching& lines, std::string_view key) {
    const auto names = keyNames(key);
    const std::string_view name = lines.nameThere ? lines.nameThere(names[1]) : names[1];
    const std::string wanted = rowKey({names[0], name});
    const auto match = matches.lower_bound(wanted);
    const bool found =
        match != matches.end() && (name.empty() ? match->first.starts_with(wanted) : match->first == wanted);
    return found ? &match->second : nullptr;
}

}  // namespace

std::vector<RowPair> pairRows(const RunDiff& diff, const View& view, const Table& before,
                              const Table& after) {
    const bool hasLines = !view.lines.view.empty();
    const SiteMatches matches = hasLines ? matchLines(diff, view.lines) : SiteMatches();
    TextMap<RowIndex> waiting;
    for (RowIndex row = 0; row < after.rowCount(); ++row) waiting[after.key(row)] = row;
    std::vector<RowPair> pairs;
    for (RowIndex row = 0; row < before.rowCount(); ++row) {
        RowPair& pair = pairs.emplace_back(RowPair{row});
        const SiteMatch* match = hasLines ? matchOf(matches, view.lines, before.key(row)) : nullptr;
        if (hasLines && !match) continue;
        const auto later = waiting.find(match ? rowKey({match->siteAfter, keyNames(before.key(row))[1]})
                                              : std::string(before.key(row)));
        if (later == waiting.end()) continue;
        pair.after = later->second;
        if (match) pair.bySource = match->bySource;
        waiting.erase(later);
    }
    for (RowIndex row = 0; row < after.rowCount(); ++row) {
        if (waiting.contains(after.key(row))) pairs.push_back({{}, row});
    }
    return pairs;
}

}  // namespace stagescope
