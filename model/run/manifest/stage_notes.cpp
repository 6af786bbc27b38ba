#include "model/run/manifest/stage_notes.h"

#include <algorithm>

namespace stagescope {
namespace {

/// The first repeats of all the lists together, then the second, and so on.
std::vector<Repeat> addedUp(const std::vector<std::vector<Repeat>>& lists) {
    std::optional<std::vector<Repeat>> sums;
    for (const std::vector<Repeat>& repeats : lists) {
        if (!sums) {
            sums = repeats;
            continue;
        }
        sums->resize(std::min(sums->size(), repeats.size()));
        for (std::size_t i = 0; i < sums->size(); ++i) {
            Repeat& sum = (*sums)[i];
            const Repeat& more = repeats[i];
            sum.elapsedSeconds += more.elapsedSeconds;
            sum.cpuSeconds += more.cpuSeconds;
            sum.queuedSeconds += more.queuedSeconds;
            sum.peakBytes =
                sum.peakBytes && more.peakBytes ? std::max(sum.peakBytes, more.peakBytes) : std::nullopt;
        }
    }
    return sums.value_or(std::vector<Repeat>());
}

}  // namespace

std::optional<std::map<std::string, OutputNote>> outputsOf(const Run& run, std::string_view stage) {
    std::optional<std::map<std::string, OutputNote>> outputs;
    std::map<std::string, int> printed;
    for (const StageEntry& recording : run.recordings) {
        if (recording.stage != stage) continue;
        if (!recording.outputs) return {};
        if (!outputs) outputs.emplace();
        for (OutputNote output : *recording.outputs) {
            const int number = output.isStream() ? ++printed[output.file] : 1;
            if (number > 1) output.file += " " + std::to_string(number);
            (*outputs)[output.file] = output;
        }
    }
    return outputs;
}

std::vector<Repeat> repeatsOf(const Run& run, std::string_view stage) {
    std::vector<std::vector<Repeat>> lists;
    for (const StageEntry& recording : run.recordings) {
        if (recording.stage == stage) lists.push_back(recording.repeats);
    }
    return addedUp(lists);
}

std::vector<Repeat> repeatsOfAllStages(const Run& run) {
    std::vector<std::vector<Repeat>> lists;
    std::set<std::string> commands;
    for (const StageEntry& recording : run.recordings) {
        if (commands.insert(recording.id).second) lists.push_back(recording.repeatsOfCommand);
    }
    return addedUp(lists);
}

std::vector<std::string> notedStages(const Run& run, const Selection& selection) {
    if (selection.stage) return {*selection.stage};
    std::vector<std::string> stages = run.stages;
    for (const StageEntry& recording : run.recordings) {
        if (std::ranges::count(stages, recording.stage) == 0) stages.push_back(recording.stage);
    }
    return stages;
}

}  // namespace stagescope
