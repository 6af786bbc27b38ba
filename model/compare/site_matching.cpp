#include "model/compare/site_matching.h"

#include <algorithm>

#include "model/run/spelling.h"

namespace stagescope {
namespace {

struct Call {
    int line = 0;
    std::string_view method;
    std::int64_t calls = 0;
    std::string_view site;
    bool paired = false;
};

using Calls = std::vector<Call*>;

std::map<std::string_view, std::vector<Call>> callsByModule(const Table& sites) {
    std::map<std::string_view, std::vector<Call>> modules;
    const auto calls = sites.findColumn("calls");
    for (RowIndex row = 0; row < sites.rowCount(); ++row) {
        const auto names = keyNames(sites.key(row));
        const auto [module, line] = parseSite(names[0]);
        modules[module].push_back({line, names[1],
                                   calls ? static_cast<std::int64_t>(numberOf(sites.at(row, *calls))) : 0,
                                   names[0]});
    }
    for (auto& [module, calls] : modules) {
        std::sort(calls.begin(), calls.end(), [](const Call& a, const Call& b) {
            return std::tie(a.line, a.method) < std::tie(b.line, b.method);
        });
    }
    return modules;
}

Calls unpaired(std::vector<Call>& calls, int firstLine = 0, int endLine = std::numeric_limits<int>::max()) {
    Calls result;
    auto call =
        std::partition_point(calls.begin(), calls.end(), [&](const Call& c) { return c.line < firstLine; });
    for (; call != calls.end() && call->line < endLine; ++call) {
        if (!call->paired) result.push_back(&*call);
    }
    return result;
}

/// Equal counts outweigh any two mere matches of method. Staying on the same line only breaks ties.
int likeness(const Call& a, const Call& b) {
    if (a.method != b.method) return 0;
    const double closeness =
        static_cast<double>(std::min(a.calls, b.calls) + 1.0) / (std::max(a.calls, b.calls) + 1.0);
    return 10 + (a.calls == b.calls ? 50 : static_cast<int>(10 * closeness)) + (a.line == b.line ? 1 : 0);
}

class Matcher {
public:
    SiteMatches matches;

    void byLineDiff(std::vector<Call>& before, std::vector<Call>& after, const LineMap& moves) {
        for (Call& call : before) {
            const auto line = moves.after(call.line);
            for (Call* other : line ? unpaired(after, *line, *line + 1) : Calls()) {
                if (other->method == call.method) pair(call, *other, true);
            }
        }
        // A line that was edited is the same site if it still calls the same method.
        for (const auto& edit : moves.edits()) {
            align(unpaired(before, edit.beforeBegin, edit.beforeEnd),
                  unpaired(after, edit.afterBegin, edit.afterEnd), true);
        }
    }

    void bySequence(std::vector<Call>& before, std::vector<Call>& after) {
        const auto sameSite = [](const Call& a, const Call& b) {
            return a.line == b.line && a.method == b.method;
        };
        if (std::equal(before.begin(), before.end(), after.begin(), after.end(), sameSite)) {
            for (std::size_t i = 0; i < before.size(); ++i) pair(before[i], after[i], false);
            return;
        }
        align(unpaired(before), unpaired(after), false);
        pairInOrder(unpaired(before), unpaired(after), false);  // functions that changed places
    }

private:
    void pair(Call& before, Call& after, bool bySource) {
        before.paired = after.paired = true;
        matches[rowKey({before.site, before.method})] = {std::string(after.site), bySource};
    }

    /// Pairs the calls that have the same method and count, first with first.
    void pairInOrder(const Calls& before, const Calls& after, bool bySource) {
        std::multimap<std::pair<std::string_view, std::int64_t>, Call*> waiting;
        for (Call* call : after) waiting.emplace(std::pair(call->method, call->calls), call);
        for (Call* call : before) {
            const auto [first, last] = waiting.equal_range({call->method, call->calls});
            if (first == last) continue;
            pair(*call, *first->second, bySource);
            waiting.erase(first);
        }
    }

    /// The pairing that keeps both orders and has the most likeness.
    void align(const Calls& before, const Calls& after, bool bySource) {
        constexpr std::size_t mostCells = 16'000'000;
        if (before.size() * after.size() > mostCells) return pairInOrder(before, after, bySource);
        const std::size_t width = after.size() + 1;
        std::vector<int> best((before.size() + 1) * width);
        const auto at = [&](std::size_t i, std::size_t j) -> int& { return best[i * width + j]; };
        for (std::size_t i = before.size(); i-- > 0;) {
            for (std::size_t j = after.size(); j-- > 0;) {
                at(i, j) = std::max(
                    {at(i + 1, j), at(i, j + 1), at(i + 1, j + 1) + likeness(*before[i], *after[j])});
            }
        }
        for (std::size_t i = 0, j = 0; i < before.size() && j < after.size();) {
            const int score = likeness(*before[i], *after[j]);
            if (score > 0 && at(i, j) == at(i + 1, j + 1) + score) {
                pair(*before[i++], *after[j++], bySource);
            } else if (at(i, j) == at(i + 1, j)) {
                ++i;  // the best pairing does without this call of the baseline
            } else {
                ++j;
            }
        }
    }
};

bool hasManifestFor(const Run& run, std::string_view module) {
    return std::any_of(run.recordings.begin(), run.recordings.end(), [&](const StageEntry& recording) {
        return recording.sources.contains(std::string(module));
    });
}

}  // namespace

SiteMatches matchSites(const Table& before, Sources& sourcesBefore, const Table& after,
                       Sources& sourcesAfter) {
    Matcher matcher;
    auto modulesAfter = callsByModule(after);
    for (auto& [module, calls] : callsByModule(before)) {
        const std::string mate = nameInOtherRun(std::string(module), sourcesBefore.run()->recordings,
                                                sourcesAfter.run()->recordings);
        const auto later = modulesAfter.find(mate);
        if (later == modulesAfter.end()) continue;
        const auto linesBefore = sourcesBefore.fingerprintAsRun(module);
        const auto linesAfter = linesBefore ? sourcesAfter.fingerprintAsRun(mate) : std::nullopt;
        // One file found by name for both runs shows nothing about what changed between them.
        const bool known =
            linesAfter &&
            (linesBefore != linesAfter ||
             (hasManifestFor(*sourcesBefore.run(), module) && hasManifestFor(*sourcesAfter.run(), mate)) ||
             sourcesBefore.find(module)->file != sourcesAfter.find(mate)->file);
        if (known) {
            matcher.byLineDiff(calls, later->second, LineMap(*linesBefore, *linesAfter));
        } else {
            matcher.bySequence(calls, later->second);
        }
    }
    return std::move(matcher.matches);
}

}  // namespace stagescope
