#include "model/proof/stored_runs.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/text.h"
#include "model/record/watch/output_names.h"
#include "model/run/completeness.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

using Action = OutputNote::Action;
using Result = OutputComparison::Result;

/// Otherwise it may have written files of which it has no note.
bool wasWatched(const Run& run) {
    return !run.recordings.empty() &&
           std::ranges::all_of(run.recordings, [](const StageEntry& one) { return one.watched.has_value(); });
}

/// The notes of one run, without regard to their stages.
struct Side {
    Side(const Run& run, const std::optional<std::string>& stage) : isWatched(wasWatched(run)) {
        std::map<std::string, std::pair<std::string, int>> streamsByCommand;  // with its last stage
        for (const StageEntry& recording : run.recordings) {
            auto& [lastStage, streams] = streamsByCommand[recording.id];
            lastStage = recording.stage;
            const bool isChosen = !stage || recording.stage == *stage;
            for (const OutputNote& output : recording.outputs.value_or(std::vector<OutputNote>())) {
                if (output.isStream()) streams += output.file == OutputNote::bothStreams ? 2 : 1;
                if (isChosen) add(output, recording.stage);
            }
            if (!isChosen || !recording.watched) continue;
            for (const InputNote& input : recording.watched->inputs) {
                inputs.insert(input.file);
                if (!input.wasRead) onlyTested.emplace(input.file, recording.stage);
            }
        }
        for (const auto& [id, command] : streamsByCommand) {
            if (command.second < 2 && (!stage || command.first == *stage)) unheard.insert(command.first);
        }
    }

    void add(const OutputNote& output, const std::string& stage) {
        // By stage, as commands that ran side by side may have ended in another order.
        (output.isStream() ? streams : files).push_back({stage, output});
        if (!output.isStream()) written.insert(output.file);
    }

    struct Labelled {
        std::string stage;
        OutputNote note;
    };
    std::vector<Labelled> files, streams;
    std::set<std::string> written, inputs;
    std::map<std::string, std::string> onlyTested;  // with the stage
    std::set<std::string> unheard;                  // stages of which a stream is not known
    bool isWatched;
};

std::vector<OutputNote> notesOf(std::vector<Side::Labelled>& outputs) {
    std::ranges::stable_sort(outputs, {}, &Side::Labelled::stage);
    std::vector<OutputNote> notes;
    std::ranges::transform(outputs, std::back_inserter(notes), &Side::Labelled::note);
    return notes;
}

OutputComparison compareDigests(const OutputNote& before, const OutputNote& after) {
    if (before.isUnstable || after.isUnstable)
        return {.result = Result::Unstable, .detail = "it varies between executions of the same code"};
    if (before.digest() == after.digest() || before.sha256 == after.sha256) return {};
    if (before.action == Action::Updated || after.action == Action::Updated)
        return {.result = Result::Unsure, .detail = "its content differs, but so may what it started from"};
    return {.result = Result::Changed, .detail = "its content differs"};
}

class StoredComparison {
public:
    StoredComparison(const Run& before, const Run& after, const std::optional<std::string>& stage)
        : before_(before, stage), after_(after, stage) {
        addPairs(before_.files, after_.files);
        if (before_.unheard.empty() && after_.unheard.empty()) {
            addPairs(before_.streams, after_.streams);
        } else if (before_.isWatched && after_.isWatched) {
            addUnheard();
        }
        for (const auto& [file, label] : after_.onlyTested) {
            if (!before_.written.contains(file) && !after_.written.contains(file))
                outputs.push_back({label, file, Result::Unsure,
                                   "the stage only tested that it is there, and may have skipped making it"});
        }
    }

    std::vector<OutputComparison> outputs;

private:
    void addPairs(std::vector<Side::Labelled>& earlier, std::vector<Side::Labelled>& later) {
        for (const auto& [was, is] : pairOutputs(notesOf(earlier), notesOf(later))) {
            const Side::Labelled& either = is ? later[*is] : earlier[*was];
            std::optional<OutputComparison> output =
                compare(was ? &earlier[*was].note : nullptr, is ? &later[*is].note : nullptr, either.note);
            if (!output) continue;
            output->stage = either.stage;
            output->file = either.note.file;
            if (was) output->before = earlier[*was].note;
            if (is) output->after = later[*is].note;
            outputs.push_back(std::move(*output));
        }
    }

    /// None for what is no result.
    std::optional<OutputComparison> compare(const OutputNote* before, const OutputNote* after,
                                            const OutputNote& either) const {
        if (either.isStream() && (!before || before->bytes == 0) && (!after || after->bytes == 0)) return {};
        // Each run found other files to clear away. It matters only that one which is needed stays.
        if (before && before->action == Action::Deleted) before = nullptr;
        if (after && after->action == Action::Deleted && !before && !before_.inputs.contains(after->file))
            return {};
        if (!before && !after) return {};
        if (either.isStream() && (!before || !after))
            return {{.result = Result::Unsure, .detail = "only one run has it; record both with --repeat"}};
        if ((!before && !before_.isWatched) || (!after && !after_.isWatched))
            return {{.result = Result::Unsure, .detail = "only one run has a note of it"}};
        if (!after && after_.inputs.contains(either.file))
            return {
                {.result = Result::Unsure, .detail = "the later run found it there, and did not make it"}};
        if (auto presence = comparePresence(before, after)) return presence;
        OutputComparison byDigests = compareDigests(*before, *after);
        if (byDigests.differs() && before_.isWatched != after_.isWatched &&
            !(before->content + after->content).empty())
            return {{.result = Result::Unsure,
                     .detail = "its bytes differ, and only one run has a digest of its content"}};
        return byDigests;
    }

    void addUnheard() {
        std::set<std::string> stages = before_.unheard;
        stages.insert(after_.unheard.begin(), after_.unheard.end());
        for (const std::string& stage : stages)
            outputs.push_back({stage, std::string(OutputNote::bothStreams), Result::Unsure,
                               "it went to a terminal or was too long to note; record with --repeat"});
    }

    Side before_, after_;
};

}  // namespace

std::optional<OutputComparison> comparePresence(const OutputNote* before, const OutputNote* after) {
    const auto deletes = [](const OutputNote* note) { return note && note->action == Action::Deleted; };
    if (deletes(before) && deletes(after)) return OutputComparison{.detail = "it is deleted"};
    if (deletes(after)) return {{.result = Result::Changed, .detail = "it is now deleted"}};
    if (deletes(before)) return {{.result = Result::Changed, .detail = "it is no longer deleted"}};
    if (!before) return {{.result = Result::New, .detail = "it was not written before"}};
    if (!after) return {{.result = Result::Gone, .detail = "it is no longer written"}};
    return {};
}

std::vector<std::string> idsOf(const std::vector<StageEntry>& recordings) {
    std::set<std::string> ids;
    for (const StageEntry& recording : recordings) ids.insert(recording.id);
    return {ids.begin(), ids.end()};
}

std::vector<std::string> blindSpotsOf(const Run& run, const std::optional<std::string>& stage) {
    std::vector<std::string> clauses;
    if (!gapsOf(run, stage).empty()) clauses.push_back(fmt::format("the run {} is incomplete", run.title()));
    std::set<std::string> chosen;
    for (const StageEntry& recording : run.recordings) {
        if (!stage || recording.stage == *stage) chosen.insert(recording.id);
    }
    for (const StageEntry& recording : run.recordings) {
        if (!recording.watched || !chosen.contains(recording.id)) continue;
        const std::string_view label = stageLabel(recording.stage);
        if (!recording.watched->unwatched.empty())
            clauses.push_back(fmt::format("in stage {}, {} could not be watched", label,
                                          listed(recording.watched->unwatched, 3)));
        if (!recording.watched->serverWrites.empty())
            clauses.push_back(fmt::format("stage {} writes to a server, with {}", label,
                                          listed(recording.watched->serverWrites, 3)));
    }
    return clauses;
}

ProofNotes proofNotesOf(const Run& before, const Run& after, const std::optional<std::string>& stage,
                        const Ignored& ignored) {
    const auto isOfBoth = [&](const StageEntry& recording) {
        return recording.proof && recording.proof->baseline == idsOf(before.recordings) &&
               recording.proof->later == idsOf(after.recordings);
    };
    const auto proven = std::ranges::find_if(after.recordings, isOfBoth);
    ProofNotes notes;
    if (proven != after.recordings.end()) {
        notes = *proven->proof;
        std::erase_if(notes.outputs,
                      [&](const OutputComparison& one) { return stage && one.stage != *stage; });
    } else {
        notes.outputs = StoredComparison(before, after, stage).outputs;
    }
    const auto addGap = [&](const std::string& clause) {
        if (std::ranges::count(notes.gaps, clause) == 0) notes.gaps.push_back(clause);
    };
    for (const Run* run : {&before, &after}) {
        std::ranges::for_each(blindSpotsOf(*run, stage), addGap);
        if (!wasWatched(*run) && proven == after.recordings.end())
            addGap(fmt::format("the run {} has no note of all that its stages wrote, so record it again",
                               run->title()));
    }
    for (OutputComparison& output : notes.outputs) {
        if (ignored.hasWhole(output.file)) output.result = Result::Ignored;
    }
    std::ranges::stable_sort(notes.outputs, {}, &OutputComparison::result);
    return notes;
}

}  // namespace stagescope
