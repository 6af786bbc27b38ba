#include "model/import/daffodil/forks.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

// A forked worker inherits its parent's start time and rows, to the last digit of `seconds`. But a thousand
// honest workers started in one second also share the odd microsecond timing by chance. So each shared row
// is weighed by how unlikely that chance is, and a process is a fork when its rows together are convincing.
namespace stagescope::daffodil {
namespace {

constexpr std::size_t rowsExamined = 64;  // inherited rows come first in a file
constexpr double valuesPerSecond = 2e7;   // a timing in nanoseconds scatters over at least 2 % of itself
constexpr double oddsRequired = 50;       // against any false alarm among the processes

struct Timing {
    double seconds;
    NameId site, method;
    Count calls;
    std::size_t process, position;

    [[nodiscard]] auto value() const { return std::tie(seconds, site, method, calls); }
};

/// The log of the odds against `sharers` of `processes` agreeing on this row by chance.
double surprise(const Timing& timing, std::size_t sharers, std::size_t processes) {
    const double others = static_cast<double>(sharers) - 1;
    const double ways =
        others * std::log(std::min(1.0 * (processes - 1), std::exp(1.0) * (processes - 1) / others));
    const double rowsTried = std::log(static_cast<double>(timing.position) + 1);
    return std::max(0.0, others * std::log(timing.seconds * valuesPerSecond) - ways - rowsTried);
}

void findForks(const std::vector<const Part*>& group, std::set<NameId>& stages) {
    std::vector<Timing> timings;
    for (std::size_t process = 0; process < group.size(); ++process) {
        const auto& sites = group[process]->totals.sites;
        for (std::size_t i = 0; i < std::min(sites.size(), rowsExamined); ++i) {
            const SiteRow& row = sites[i];
            if (row.seconds > 0)
                timings.push_back({row.seconds, row.site, row.method, row.calls, process, i});
        }
    }
    std::sort(timings.begin(), timings.end(),
              [](const Timing& a, const Timing& b) { return a.value() < b.value(); });
    std::vector<std::array<double, rowsExamined>> evidence(group.size());
    std::vector<std::size_t> inheritable(group.size(), rowsExamined);
    for (auto first = timings.begin(); first != timings.end();) {
        const auto last =
            std::find_if(first, timings.end(), [&](const Timing& t) { return t.value() != first->value(); });
        const bool shared =
            std::any_of(first, last, [&](const Timing& t) { return t.process != first->process; });
        for (auto timing = first; timing != last; ++timing) {
            if (shared)
                evidence[timing->process][timing->position] = surprise(*timing, last - first, group.size());
            // A single call that no other process has was made after any fork, and so was every later row.
            if (!shared && timing->calls == 1)
                inheritable[timing->process] = std::min(inheritable[timing->process], timing->position);
        }
        first = last;
    }
    for (std::size_t process = 0; process < group.size(); ++process) {
        if (std::accumulate(evidence[process].begin(), evidence[process].begin() + inheritable[process],
                            0.0) > std::log(oddsRequired * static_cast<double>(group.size()))) {
            stages.insert(group[process]->totals.processes.front().stage);
        }
    }
}

}  // namespace

std::set<NameId> stagesWithRepeatedTotals(std::span<const PartPtr> parts) {
    std::set<NameId> stages;
    std::map<std::pair<NameId, NameId>, std::vector<const Part*>> startedTogether;
    for (const PartPtr& part : parts) {
        if (const auto& processes = part->totals.processes; processes.size() == 1) {
            startedTogether[{processes.front().host, processes.front().started}].push_back(part.get());
        }
    }
    for (const auto& [start, group] : startedTogether) {
        if (group.size() > 1) findForks(group, stages);
    }
    return stages;
}

}  // namespace stagescope::daffodil
