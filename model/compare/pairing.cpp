#include "model/compare/pairing.h"

#include <functional>

#include "model/base/text.h"
#include "model/compare/site_matching.h"
#include "model/queries/stacks/frame_groups.h"
#include "model/run/recorded/naming.h"
#include "model/run/spelling.h"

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
    const std::string name = lines.nameThere ? lines.nameThere(names[1]) : std::string(names[1]);
    const std::string wanted = rowKey({names[0], name});
    const auto match = matches.lower_bound(wanted);
    const bool found =
        match != matches.end() && (name.empty() ? match->first.starts_with(wanted) : match->first == wanted);
    return found ? &match->second : nullptr;
}

/// The key with each of its lines as it is in the later run. A line that is gone there matches nothing.
std::string withLinesMoved(const SiteMatches& matches, std::string_view key) {
    std::string moved;
    while (!key.empty()) {
        const std::size_t end =
            std::min({key.find('\n'), key.find(recording::calledBy), key.find("; "), key.size()});
        const std::string_view name = key.substr(0, end);
        const std::string wanted = rowKey({name, ""});
        const auto match = matches.lower_bound(wanted);
        const bool isMatched = match != matches.end() && match->first.starts_with(wanted);
        moved += isMatched                  ? match->second.siteAfter
                 : parseSite(name).line > 0 ? "(gone)"
                                            : std::string(name);
        key.remove_prefix(end);
        const std::size_t separator = key.starts_with(recording::calledBy) ? recording::calledBy.size()
                                      : key.starts_with("; ")              ? 2
                                                              : std::min<std::size_t>(1, key.size());
        moved += key.substr(0, separator);
        key.remove_prefix(separator);
    }
    return moved;
}

/// Follows the lines that no edit touched from one run to another.
class UnchangedLines {
public:
    UnchangedLines(Sources& from, Sources& to) : from_(from), to_(to) {}

    std::optional<std::string> siteOf(std::string_view site) {
        const auto [module, line] = parseSite(site);
        const auto [known, isNew] = mates_.try_emplace(std::string(module));
        auto& [name, lines] = known->second;
        if (isNew) {
            name = nameInOtherRun(known->first, from_.run()->recordings, to_.run()->recordings);
            const auto was = from_.fingerprintAsRun(module);
            const auto is = to_.fingerprintAsRun(name);
            if (was && is) lines.emplace(*was, *is);
        }
        const std::optional<int> moved = lines ? lines->after(line) : std::nullopt;
        return moved ? std::optional(name + ":" + std::to_string(*moved)) : std::nullopt;
    }

private:
    Sources& from_;
    Sources& to_;
    std::map<std::string, std::pair<std::string, std::optional<LineMap>>> mates_;  // by module
};

/// Only a manifest says what code a run had.
void noteUnsampledLines(std::vector<RowPair>& pairs, const RunDiff& diff, const Table& before,
                        const Table& after) {
    if (diff.before.run->recordings.empty() || diff.after.run->recordings.empty()) return;
    UnchangedLines forward(*diff.sourcesBefore, *diff.sourcesAfter);
    UnchangedLines backward(*diff.sourcesAfter, *diff.sourcesBefore);
    for (RowPair& pair : pairs) {
        if (!pair.after) pair.unsampledSite = forward.siteOf(keyNames(before.key(*pair.before)).front());
        if (!pair.before) pair.unsampledSite = backward.siteOf(keyNames(after.key(*pair.after)).front());
        if (pair.unsampledSite) pair.bySource = true;
    }
}

using RowsByStart = std::map<FunctionStart, RowIndex>;

/// Gives the line in the other run of a line that was not edited, and else 0.
using FollowLine = std::function<int(int)>;

/// Functions of one name are told apart by following their first lines, and else by their order.
void pairNamesakes(const RowsByStart& earlier, RowsByStart later, const FollowLine& forward,
                   const FollowLine& backward, std::vector<RowPair>& pairs) {
    std::vector<RowIndex> editedBefore, editedAfter;
    for (const auto& [start, row] : earlier) {
        if (const int moved = forward(start.first); moved > 0) {
            const auto mate = later.extract({moved, start.second});
            pairs.push_back({row, mate ? std::optional(mate.mapped()) : std::nullopt});
        } else {
            editedBefore.push_back(row);
        }
    }
    for (const auto& [start, row] : later) {
        if (backward(start.first) > 0) {
            pairs.push_back({{}, row});
        } else {
            editedAfter.push_back(row);
        }
    }
    for (std::size_t i = 0; i < std::max(editedBefore.size(), editedAfter.size()); ++i) {
        RowPair& pair = pairs.emplace_back();
        if (i < editedBefore.size()) pair.before = editedBefore[i];
        if (i < editedAfter.size()) pair.after = editedAfter[i];
    }
}

std::vector<RowPair> pairFunctions(const RunDiff& diff, const Table& before, const Table& after) {
    std::map<std::string, std::string> earlierNames;  // by the later run's modules
    for (const StageEntry& recording : diff.after.run->recordings) {
        for (const auto& [module, source] : recording.sources) {
            if (!earlierNames.contains(module))
                earlierNames[module] =
                    nameInOtherRun(module, diff.after.run->recordings, diff.before.run->recordings);
        }
    }
    std::map<std::pair<std::string_view, std::string_view>, std::pair<RowsByStart, RowsByStart>> namesakes;
    for (const Table* table : {&before, &after}) {
        for (RowIndex row = 0; row < table->rowCount(); ++row) {
            const auto names = keyNames(table->key(row));
            const auto earlier =
                table == &after ? earlierNames.find(std::string(names[1])) : earlierNames.end();
            auto& [was, is] = namesakes[{
                names[0], earlier == earlierNames.end() ? names[1] : std::string_view(earlier->second)}];
            (table == &before ? was : is)[startInKey(table->key(row))] = row;
        }
    }
    UnchangedLines forward(*diff.sourcesBefore, *diff.sourcesAfter);
    UnchangedLines backward(*diff.sourcesAfter, *diff.sourcesBefore);
    const bool knowsCode = !diff.before.run->recordings.empty() && !diff.after.run->recordings.empty();
    std::vector<RowPair> pairs;
    for (const auto& [name, sides] : namesakes) {
        const std::string module(name.second);
        const bool canFollow = knowsCode && !sides.first.contains({}) && !sides.second.contains({}) &&
                               diff.before.run->sourceFiles.contains(module);
        const std::string laterModule =
            sides.second.empty() ? module : std::string(keyNames(after.key(sides.second.begin()->second))[1]);
        const auto following = [&](UnchangedLines& lines, const RowsByStart& others) -> FollowLine {
            return [&](int line) {
                if (canFollow) {
                    const auto site = lines.siteOf((&lines == &forward ? module : laterModule) + ":" +
                                                   std::to_string(line));
                    return site ? parseSite(*site).line : 0;
                }
                const auto next = others.lower_bound({line, 0});
                return next != others.end() && next->first.first == line ? line : 0;
            };
        };
        pairNamesakes(sides.first, sides.second, following(forward, sides.second),
                      following(backward, sides.first), pairs);
    }
    return pairs;
}

}  // namespace

std::vector<RowPair> pairRows(const RunDiff& diff, const View& view, const Table& before,
                              const Table& after) {
    if (view.lines.endsInFirstLine) return pairFunctions(diff, before, after);
    const bool hasLines = view.lines.leadsKey();
    const SiteMatches matches = view.lines.view.empty() ? SiteMatches() : matchLines(diff, view.lines);
    TextMap<RowIndex> waiting;
    for (RowIndex row = 0; row < after.rowCount(); ++row) waiting[after.key(row)] = row;
    std::vector<RowPair> pairs;
    for (RowIndex row = 0; row < before.rowCount(); ++row) {
        RowPair& pair = pairs.emplace_back(RowPair{row});
        const SiteMatch* match = hasLines ? matchOf(matches, view.lines, before.key(row)) : nullptr;
        if (hasLines && !match) continue;
        const auto later =
            waiting.find(match ? rowKey({match->siteAfter, keyNames(before.key(row))[1]})
                         : view.lines.isAnywhereInKey ? withLinesMoved(matches, before.key(row))
                                                      : std::string(before.key(row)));
        if (later == waiting.end()) continue;
        pair.after = later->second;
        if (match) pair.bySource = match->bySource;
        waiting.erase(later);
    }
    for (RowIndex row = 0; row < after.rowCount(); ++row) {
        if (waiting.contains(after.key(row))) pairs.push_back({{}, row});
    }
    if (hasLines && view.needs == &topics::stacks) noteUnsampledLines(pairs, diff, before, after);
    return pairs;
}

}  // namespace stagescope
