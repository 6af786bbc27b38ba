#include "model/run/recorded/queueing.h"

#include <algorithm>

namespace stagescope::recording {

Queueing Queueing::of(const std::vector<const Listed*>& processes) {
    Interval span;
    double queued = 0;
    double running = 0;
    std::map<std::string_view, std::int64_t> coresOfHosts;
    for (const Listed* listed : processes) {
        const RecordedProcess& process = *listed->process;
        span.cover(process.life);
        queued += process.times.value_or(TimeByKind())[placeOf(TimeKind::Queued)];
        running += process.cpuSeconds;
        coresOfHosts[process.host] = std::max(coresOfHosts[process.host], process.cores);
    }
    double capacity = 0;
    for (const auto& [host, cores] : coresOfHosts) capacity += static_cast<double>(cores) * span.seconds();
    if (queued <= 0 || capacity <= 0) return {queued, running};
    // With all the cores to itself, it would have been ready to run for this long.
    const double ready = (running + queued) * std::min(1.0, running / capacity);
    return {queued, running, std::clamp((ready - running) / queued, 0.0, 1.0)};
}

}  // namespace stagescope::recording
