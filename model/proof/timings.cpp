#include "model/proof/timings.h"

#include <algorithm>
#include <fstream>

namespace stagescope {
namespace {

/// A process or a block, as recorder/stagescope_recorder/_timing.py wrote it.
struct Timing {
    double begin = 0, end = 0, cpuSeconds = 0, queuedSeconds = 0, peakBytes = 0;  // no peak is 0
    bool isInsideAnother = false;
    std::string stage;
};

std::vector<Timing> readTimings(const Path& file) {
    std::vector<Timing> timings;
    std::ifstream lines(file);
    for (Timing one; lines >> one.begin >> one.end >> one.cpuSeconds >> one.queuedSeconds >> one.peakBytes >>
                         one.isInsideAnother &&
                     std::getline(lines.ignore(), one.stage);)
        timings.push_back(one);
    std::ranges::sort(timings, {}, &Timing::begin);
    return timings;
}

/// The time in which any of them was running, and all that they used.
Repeat addedUp(const std::vector<Timing>& timings) {
    Repeat repeat;
    double end = 0;
    for (const Timing& timing : timings) {
        repeat.elapsedSeconds += std::max(0.0, timing.end - std::max(end, timing.begin));
        end = std::max(end, timing.end);
        repeat.cpuSeconds += timing.cpuSeconds;
        repeat.queuedSeconds += timing.queuedSeconds;
        if (timing.peakBytes > 0) repeat.peakBytes = std::max(repeat.peakBytes.value_or(0), timing.peakBytes);
    }
    return repeat;
}

/// A stage that keeps several cores busy also waits for its own workers, and that is part of its time.
Repeat withoutOwnQueuing(Repeat repeat) {
    const double notWorking = repeat.elapsedSeconds - std::max(repeat.cpuSeconds, 1e-6);
    repeat.queuedSeconds = std::max(0.0, std::min(repeat.queuedSeconds, notWorking));
    return repeat;
}

/// What ran inside another process of the list is part of that one's figures.
std::vector<Timing> outermostOf(std::vector<Timing> timings) {
    if (!std::ranges::all_of(timings, &Timing::isInsideAnother))
        std::erase_if(timings, std::mem_fn(&Timing::isInsideAnother));
    return timings;
}

}  // namespace

Timings::Timings(const Path& file, const Supervisor::Ending& ending) {
    const std::vector<Timing> timings = readTimings(file);
    ofCommand = addedUp(outermostOf(timings));
    ofCommand.elapsedSeconds = ending.elapsedSeconds;
    ofCommand.cpuSeconds = ending.cpuSeconds;
    ofCommand.queuedSeconds += ending.heldUpSeconds;
    if (ending.peakBytes > 0)
        ofCommand.peakBytes = std::max(ofCommand.peakBytes.value_or(0), ending.peakBytes);
    ofCommand = withoutOwnQueuing(ofCommand);

    std::map<std::string, std::vector<Timing>> byStage;
    for (const Timing& timing : timings) byStage[timing.stage].push_back(timing);
    for (const auto& [stage, ofStage] : byStage) {
        Repeat repeat = addedUp(outermostOf(ofStage));
        repeat.queuedSeconds += ending.heldUpSeconds * repeat.elapsedSeconds / ending.elapsedSeconds;
        if (repeat.elapsedSeconds > 0) ofStages[stage] = withoutOwnQueuing(repeat);
    }
}

Limits limitsBeyond(const Take& take, double slowdown) {
    constexpr double spareSeconds = 5;
    constexpr double spareBytes = 512 << 20;
    double seconds = 0;
    double peakBytes = 0;
    for (std::size_t i = 0; i < take.executions.size(); ++i) {
        const Repeat repeat = Timings(take.timings[i], take.executions[i].ending).ofCommand;
        seconds = std::max(seconds, repeat.elapsedSeconds);
        peakBytes = std::max(peakBytes, repeat.peakBytes.value_or(0));
    }
    return {spareSeconds + slowdown * seconds, spareBytes + 2 * peakBytes};
}

}  // namespace stagescope
