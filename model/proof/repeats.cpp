#include "model/proof/repeats.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/proof/timings.h"
#include "model/record/record.h"

namespace stagescope {
namespace {

/// Reading a workbook can take as long as writing it, and a third look seldom shows more.
constexpr std::size_t repeatsThatAreRead = 2;

/// The recordings of one command.
using Stages = std::vector<StageEntry*>;

/// What a repeat printed stands in for a stream that the recording could not note, or not apart.
void adoptStreams(const Stages& stages, const std::vector<OutputNote>& repeated) {
    const auto hasStream = [](const StageEntry* stage) {
        return std::ranges::any_of(*stage->outputs, &OutputNote::isStream);
    };
    const auto owner = std::ranges::find_if(stages, hasStream);
    std::vector<OutputNote>& outputs = *(owner == stages.end() ? stages.back() : *owner)->outputs;
    std::erase_if(outputs, [](const OutputNote& output) { return output.file == OutputNote::bothStreams; });
    for (const OutputNote& output : repeated) {
        if (output.isStream() && std::ranges::count(outputs, output.file, &OutputNote::file) == 0)
            outputs.push_back(output);
    }
}

/// Marks the outputs that came out otherwise. Returns the files that the repeat did not write.
std::vector<std::string> compareWithRepeat(const Stages& stages, const std::vector<OutputNote>& repeated,
                                           bool hasContents) {
    std::vector<OutputNote*> homes;
    std::vector<OutputNote> recorded;
    for (StageEntry* stage : stages) {
        for (OutputNote& output : *stage->outputs) recorded.push_back(*homes.emplace_back(&output));
    }
    learnPatterns(recorded, repeated);
    std::vector<std::string> missing;
    for (const auto& [first, again] : pairOutputs(recorded, repeated)) {
        if (!first || recorded[*first].action == OutputNote::Action::Deleted) continue;
        OutputNote& output = *homes[*first] = recorded[*first];
        if (!again) missing.push_back(output.file);
        const bool canBeTold =
            output.action != OutputNote::Action::Updated && (hasContents || output.content.empty());
        if (!again || !canBeTold) continue;
        output.isUnstable = output.isUnstable || (output.sha256 != repeated[*again].sha256 &&
                                                  output.digest() != repeated[*again].digest());
    }
    return missing;
}

void addTimings(const Stages& stages, const Timings& timings) {
    for (StageEntry* stage : stages) {
        stage->repeatsOfCommand.push_back(timings.ofCommand);
        if (stages.size() == 1) {
            stage->repeats.push_back(timings.ofCommand);
        } else if (timings.ofStages.contains(stage->stage)) {
            stage->repeats.push_back(timings.ofStages.at(stage->stage));
        }
    }
}

/// Returns what it left undone, in which case the manifest is not to be saved.
std::vector<std::string> addTake(const Take& take, const std::vector<KeptCommand>& commands, bool hasContents,
                                 bool mustWriteAll, Manifest& manifest) {
    for (std::size_t i = 0; i < commands.size(); ++i) {
        Stages stages;
        for (StageEntry& recording : manifest.recordings) {
            if (recording.id == commands[i].id && recording.outputs) stages.push_back(&recording);
        }
        if (stages.empty()) continue;  // they have been replaced meanwhile
        const std::vector<OutputNote> repeated = take.executions[i].notes();
        adoptStreams(stages, repeated);
        std::vector<std::string> missing = compareWithRepeat(stages, repeated, hasContents);
        const bool wroteAny = !std::ranges::all_of(repeated, &OutputNote::isStream);
        if (!missing.empty() && (mustWriteAll || !wroteAny)) return missing;
        addTimings(stages, Timings(take.timings[i], take.executions[i].ending));
    }
    return {};
}

}  // namespace

bool addRepeats(Rehearser& rehearser, const Start& start, const Path& runFolder, std::size_t count,
                const Say& say, const std::function<void(const Take&)>& inspect) {
    for (std::size_t number = 1; number <= count; ++number) {
        const bool isRead = number <= repeatsThatAreRead;
        const Take take = rehearser.run(start, {}, isRead);
        if (!take.failure.empty()) {
            say(fmt::format("Repeat {} {}. The recording is kept, with the repeats before it.", number,
                            take.failure));
            return false;
        }
        if (isRead && inspect) inspect(take);
        std::vector<std::string> missing;
        amendManifest(runFolder, [&](Manifest& manifest) {
            Manifest amended = manifest;
            // Among the real files a repeat finds the recording's caches.
            missing = addTake(take, rehearser.commands(), isRead, take.venue->isRehearsal(), amended);
            if (missing.empty()) manifest = std::move(amended);
        });
        if (missing.empty()) continue;
        say(fmt::format(
            "Repeat {} skipped some of the work, and is not counted: it did not write {}. Have the "
            "command do the work each time, as 'make -B' does.",
            number, listed(missing, 3)));
        break;
    }
    return true;
}

void repeatRecording(const KeptCommand& command, const Permissions& permissions, const Say& say) try {
    const std::size_t count = command.request.repeats;
    KeptCommand asItRuns = command;
    asItRuns.variables = {.values = currentVariables(), .listsAll = false};
    const std::string obstacles = Obstacles::of({asItRuns}, permissions, {count, count}).inWords();
    if (!obstacles.empty()) return say("There are no repeats, and the recording is kept. " + obstacles);
    Rehearser rehearser({asItRuns}, permissions);
    addRepeats(rehearser, Start::afresh({command}), command.request.folder, count, say);
} catch (const Failure& failure) {
    say(std::string("The repeats stop, and the recording is kept. ") + failure.what());
}

}  // namespace stagescope
