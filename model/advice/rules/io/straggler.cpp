#include <numeric>

#include "model/advice/rules/io/traffic.h"

namespace stagescope::advice {
namespace {

std::vector<Sighting> find(const io::Traces& stage) {
    std::map<std::string_view, std::int64_t> pids;
    stage.forEachProcess([&](const io::StagedTrace& part, io::Id id) {
        pids[part.processKeys[id]] = part.catalogue().processes[id].pid;
    });
    std::vector<std::pair<double, std::string_view>> times;
    for (const auto& [key, use] :
         trafficBy(stage, [](const io::StagedTrace& part, const io::Cost& cost) -> std::string_view {
             return part.processKeys[cost.process];
         })) {
        times.emplace_back(inSeconds(use.all.time), key);
    }
    if (times.size() < 3) return {};
    std::sort(times.begin(), times.end());
    const auto& [slowest, key] = times.back();
    const double next = times[times.size() - 2].first;
    if (slowest < 2 * next) return {};
    const double mean = std::accumulate(times.begin(), times.end(), 0.0,
                                        [](double sum, const auto& one) { return sum + one.first; }) /
                        std::ssize(times);
    return {{.place = fmt::format("process {}", pids[key]),
             .spent = slowest,
             .saving = slowest - mean,
             .evidence = fmt::format("It spent {} in I/O; none of the other {} spent more than {}.",
                                     formatSeconds(slowest), times.size() - 1, formatSeconds(next))}};
}

}  // namespace

extern const Rule straggler = {.name = "straggler",
                               .habit = "One process spends far longer in I/O than the rest",
                               .cheaper = "pool.imap_unordered(work, largest_first, chunksize=1)",
                               .equalWhen = "The work can be cut into smaller pieces and done in any order.",
                               .inStage = [](const Subject& stage) { return find(stage.traces); }};

}  // namespace stagescope::advice
