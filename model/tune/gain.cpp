#include "model/tune/gain.h"

#include "model/proof/prove.h"
#include "model/proof/timings.h"

namespace stagescope::tune {
namespace {

/// The executions of one source.
struct Side {
    void add(const Take& take) {
        Repeat& all = ofAll.emplace_back();
        std::map<std::string, Repeat> stages;
        for (std::size_t i = 0; i < take.executions.size(); ++i) {
            const Timings timings(take.timings[i], take.executions[i].ending);
            addUp(all, timings.ofCommand);
            for (const auto& [stage, repeat] : timings.ofStages)
                addUp(stages[stage], timings.ofStages.size() == 1 ? timings.ofCommand : repeat);
        }
        for (const auto& [stage, repeat] : stages) ofStages[stage].push_back(repeat);
    }

    static void addUp(Repeat& sum, const Repeat& more) {
        sum.elapsedSeconds += more.elapsedSeconds;
        sum.cpuSeconds += more.cpuSeconds;
        sum.queuedSeconds += more.queuedSeconds;
        sum.peakBytes = std::max(sum.peakBytes, more.peakBytes);
    }

    std::vector<Repeat> ofAll;
    std::map<std::string, std::vector<Repeat>> ofStages;
};

}  // namespace

Gain Gain::measure(Rehearser& rehearser, const Start& old, Start edited,
                   const std::function<void(const Gain&)>& onPair) {
    Side before;
    Side after;
    const auto run = [&](bool isEdited) {
        const Take take = rehearser.run(isEdited ? edited : old, {}, false);
        if (!take.failure.empty() && isEdited) throw NewSourceFailed(take.failure);
        if (!take.failure.empty()) throw Failure("The old source " + take.failure + ", though not at first");
        // To watch its memory would disturb it.
        if (!isEdited) edited.limits = {limitsBeyond(take, usualSlowdown).seconds};
        (isEdited ? after : before).add(take);
    };
    Gain gain;
    while (gain.pairs < mostPairs) {
        // They take turns to go first, which cancels a steady drift.
        const bool isEditedFirst = gain.pairs % 2 == 1;
        run(isEditedFirst);
        run(!isEditedFirst);
        if (++gain.pairs == 1) continue;
        gain.ofAll = changesBetween(before.ofAll, after.ofAll);
        for (const auto& [stage, repeats] : before.ofStages)
            gain.ofStages[stage] = changesBetween(repeats, after.ofStages[stage]);
        onPair(gain);
        const MeasuredChange& time = gain.time();
        const bool isPrecise = time.high < 1.2 * time.low || time.high < 0.5;
        if (gain.pairs >= fewestPairs && isPrecise && (time.isSure() || isSmaller(gain.ofAll))) break;
    }
    return gain;
}

bool Gain::isFaster(const MeasuredChanges& changes) {
    const auto time = changes.find("elapsed_seconds");
    return time != changes.end() && time->second.isSure() && time->second.after < time->second.before;
}

bool Gain::isSmaller(const MeasuredChanges& changes) {
    const auto peak = changes.find("peak_bytes");
    return peak != changes.end() && peak->second.isSure() &&
           peak->second.before - peak->second.after >= leastBytesSaved;
}

bool Gain::isSure() const {
    if (time().isSure()) return isFaster(ofAll);
    return isSmaller(ofAll) || std::ranges::any_of(ofStages, [](const auto& stage) {
               return isFaster(stage.second) || isSmaller(stage.second);
           });
}

}  // namespace stagescope::tune
