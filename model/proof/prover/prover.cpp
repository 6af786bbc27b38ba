#include "model/proof/prover/prover.h"

#include <fmt/core.h>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/proof/repeats.h"
#include "model/proof/stored_runs.h"
#include "model/proof/timings.h"
#include "model/record/record.h"
#include "model/record/stage/stage_files.h"
#include "model/record/stage/staging.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

constexpr std::chrono::seconds timeForRemoteRisk{20};

/// In seconds since 1970.
double startOf(const Run& run) {
    double start = std::numeric_limits<double>::max();
    for (const Process& process : run.processes) {
        if (process.stated && process.stated->exactStart)
            start = std::min(start, *process.stated->exactStart);
    }
    return start;
}

}  // namespace

bool holdsRun(const Path& folder) {
    return fs::exists(folder) && std::ranges::any_of(entriesOf(folder), isRunFile);
}

std::size_t repeatsOf(const ProofRequest& request, const std::vector<KeptCommand>& commands) {
    const auto ofCommand = [](const KeptCommand& command) { return command.request.repeats; };
    return request.repeats.value_or(ofCommand(std::ranges::max(commands, {}, ofCommand)));
}

void Prover::doubtDifferences(std::vector<ComparedOutput>& outputs) {
    for (ComparedOutput& output : outputs) {
        if (output.comparison.differs()) output.comparison.result = OutputComparison::Result::Unsure;
    }
}

Prover::Prover(const ProofRequest& request, const Run& baseline, const std::vector<KeptCommand>& commands,
               std::optional<SkippedWork>& skipped, const Say& say)
    : request_(request),
      baseline_(baseline),
      skipped_(skipped),
      say_(say),
      folder_(fs::weakly_canonical(fs::absolute(request_.after))),
      oldTexts_(oldTextsOf(baseline, commands)),
      rehearser_(withOneHashSeed(commands), request_.permissions),
      start_(Start::afresh(commands).with(request.newTexts)),
      findings_(request_.keepIn.empty() ? Path() : fs::absolute(request_.keepIn)) {
    start_.unlisted.insert(folder_);
    for (const auto& [file, text] : request.newTexts) {
        if (fs::exists(file)) oldTexts_.try_emplace(file, readSource(file));
    }
    for (const auto& [file, text] : oldTexts_) start_.edited[file];
}

ProofNotes Prover::rehearse() {
    say_("Rehearsing the old source.");
    OldSource old(rehearser_, withOldSource(start_), say_, {{"STAGESCOPE_NOTE_CHECKS", "1"}});
    old.checkAgainst(baseline_, request_.leniency);
    std::optional<Take> recorded = recordEdited(limited(start_, old));
    findings_.add(old.comparedWith(*recorded, request_.leniency));
    if (filesRespelled(old.take(), *recorded).empty()) recorded.reset();  // its files take room
    findings_.addRows(old.uncheckedInputs(request_.leniency.ignored));
    findings_.addRows(old.unrepeatedDeletions(baseline_, request_.leniency.ignored));
    if (!findings_.anyDiffers()) compareWithResultsHidden(old.take());
    if (!findings_.anyDiffers() && !edits_->deleted.allRan()) {
        say_("Rehearsing the old source, to see that what was deleted ran.");
        edits_->deleted.add(rehearser_.run(withOldSource(start_), edits_->deleted.settings(), false));
    }
    if (!findings_.anyDiffers()) compareWithUpdatesUndone(old.take());
    if (!findings_.anyDiffers() && !edits_->written.allRan()) compareEdited(old, start_, {});
    compareWithOtherHashSeeds(old, start_, Trial::OfSameOutputs);
    const bool mayDifferNextTime = start_.edited.empty() ? old.take().missedHiddenFile : !start_.isAsToday();
    if (!findings_.anyDiffers() && mayDifferNextTime) compareSecondExecutions();
    if (findings_.allPass() && !start_.edited.empty())
        compareOverOwnResults(old.take(), recorded ? *recorded : old.take());
    if (findings_.allPass() && !start_.edited.empty()) compareOverStaleResults();
    repeat([&](const Take& take) {
        findings_.addDoubts(old.comparedWith(take, request_.leniency), "in a repeat");
    });
    return store();
}

ProofNotes Prover::runInPlace() {
    recordEdited(start_);
    if (!edits_->written.allRan()) {
        say_("Running the new source, to see that each edit runs.");
        edits_->written.add(rehearser_.run(start_, edits_->written.settings(), false));
    }
    repeat({});
    const Run later{.paths = {folder_}, .recordings = readManifest(folder_).recordings};
    findings_.addRows(proofNotesOf(baseline_, later, {}, request_.leniency.ignored).outputs);
    return store();
}

Start Prover::withOldSource(Start start) const {
    start.edited.clear();
    return start.with(oldTexts_);
}

Start Prover::limited(Start start, const OldSource& old) const {
    constexpr double slowdown = 30;  // before Python 3.12, to see which edits run is slow
    if (request_.stopsRunaways) start.limits = limitsBeyond(old.take(), slowdown);
    return start;
}

Take Prover::recordEdited(const Start& start) {
    const bool replaces = request_.replaces || (fs::exists(folder_ / manifestName) && !holdsRun(folder_));
    Take take = rehearser_.record(start, folder_, replaces, repeatsOf(request_, rehearser_.commands()), say_,
                                  recorded_);
    const char* hint =
        take.missedHiddenFile && !start_.earlier.empty()
            ? ". It may have read a result that the recording overwrote, which a rehearsal fills with "
              "zeros. Delete the results, and record the baseline again"
            : "";
    if (!take.failure.empty()) throw NewSourceFailed(take.failure + hint);
    edits_.emplace(oldTexts_, request_.newTexts, rehearser_.commands(), take, startOf(baseline_),
                   rehearser_.folder());
    return take;
}

void Prover::compareEdited(OldSource& old, const Start& start, const std::string& when, Trial trial) {
    say_(fmt::format("Rehearsing the new source{}.",
                     when.empty() ? ", to see that each edit runs" : " " + when));
    const Take edited = rehearser_.run(limited(start, old), edits_->written.settings());
    if (!edited.failure.empty()) {
        const std::string gap = "the new source failed " + (when.empty() ? "in its second rehearsal" : when);
        if (std::ranges::count(gaps_, gap) == 0) gaps_.push_back(gap);
        return say_("It " + edited.failure + ".");
    }
    edits_->written.add(edited);
    std::vector<ComparedOutput> outputs = old.comparedWith(edited, request_.leniency);
    if (trial == Trial::OnMadeUpData) doubtDifferences(outputs);
    if (trial == Trial::OverResults) setAsideWhatIsAlreadyRight(outputs, edited);
    trial == Trial::OfMoreOutputs ? findings_.add(outputs, when) : findings_.addDoubts(outputs, when);
    if (!when.empty() && !start.hashSeed) compareWithOtherHashSeeds(old, start, trial);
}

void Prover::compareWithResultsHidden(const Take& usual) {
    Start start = start_;
    const auto tryWithout = [&](const std::set<Path>& hidden) {
        std::vector<std::string> names;
        names.reserve(hidden.size());
        for (const Path& file : hidden) names.push_back(file.filename());
        say_(fmt::format("Rehearsing the old source without {}, to see whether it skips work.",
                         listed(names, 3)));
        start.hidden = hidden;
        return rehearser_.run(withOldSource(start), {}, false);
    };
    if (!skipped_) skipped_ = SkippedWork::of(usual, tryWithout, request_.leniency.ignored);
    const SkippedWork& skipped = *skipped_;
    findings_.addRows(skipped.untried);
    if (skipped.results.empty()) return;
    std::ranges::copy_if(skipped.results, std::inserter(reused_, reused_.end()),
                         [](const Path& file) { return fs::is_regular_file(file); });
    start.hidden = skipped.results;
    compareFrom(start, "with the results that were there hidden", Trial::OfMoreOutputs);
}

UpdateTrials Prover::trialsOf(UpdatedFiles& updated, const Take& usual) {
    const auto compare = [this, &usual](Start start, const std::string& when,
                                        const UpdateTrials::Test& isOfInterest) {
        // On made-up data a job may never end.
        start.limits.seconds = 10 + 20 * (usual.span().end - usual.span().begin);
        say_(fmt::format("Rehearsing the old source {}.", when));
        OldSource old(rehearser_, withOldSource(start), say_);
        if (!old.take().failure.empty() || !isOfInterest(old.take())) return false;
        // The recording may have left nothing for a deleted branch to do.
        if (!edits_->deleted.allRan())
            edits_->deleted.add(rehearser_.run(withOldSource(start), edits_->deleted.settings(), false));
        compareEdited(old, start, when, Trial::OnMadeUpData);
        return true;
    };
    return {updated, oldTexts_, request_.newTexts, compare};
}

void Prover::compareWithUpdatesUndone(const Take& usual) {
    UpdatedFiles updated(usual, start_, request_.leniency.ignored);
    if (updated.empty()) return;
    UpdateTrials trials = trialsOf(updated, usual);
    trials.varyRows();
    if (!start_.edited.empty() && findings_.allPass()) trials.undoWork(rehearser_.commands());
    findings_.addRows(updated.untested(baseline_, !start_.edited.empty()));
}

void Prover::compareWithOtherHashSeeds(OldSource& old, const Start& usual, Trial trial) {
    if (edits_->riskOfSetOrder == Edits::Risk::None) return;
    if (!endOfRemoteTrials_) endOfRemoteTrials_ = std::chrono::steady_clock::now() + timeForRemoteRisk;
    for (std::size_t tried = 0; tried < furtherHashSeeds && findings_.allPass(); ++tried) {
        if (edits_->riskOfSetOrder == Edits::Risk::Remote &&
            std::chrono::steady_clock::now() > endOfRemoteTrials_)
            return;
        say_(fmt::format("Rehearsing the new source with sets in another order, {} of {}.", tried + 1,
                         furtherHashSeeds));
        const Start start = usual.withNewHashSeed();
        const Take edited = rehearser_.run(limited(start, old));
        Findings ofSeed({});
        if (edited.failure.empty()) ofSeed.add(old.comparedWith(edited, request_.leniency));
        // The old source may follow that order too.
        if (!edited.failure.empty() || !ofSeed.allPass())
            return compareFrom(start, "with sets in another order", trial);
    }
}

void Prover::compareFrom(const Start& start, const std::string& when, Trial trial,
                         const std::optional<Start>& ofEdited) {
    say_(fmt::format("Rehearsing the old source {}.", when));
    OldSource old(rehearser_, withOldSource(start), say_);
    for (const Execution& execution : old.take().executions) {
        for (const SeenInput& input : execution.inputs) {
            if (trial == Trial::OverResults && input.note.wasRead) readNextTime_.insert(input.path);
        }
    }
    if (!old.take().failure.empty()) {
        if (trial == Trial::OfMoreOutputs) gaps_.push_back("the old source failed " + when);
        if (trial == Trial::OverResults) expectSameRefusal(old, ofEdited.value_or(start), when);
        return;
    }
    if (trial == Trial::OverResults) reused_.merge(resultsLeftBy(old.take()));
    compareEdited(old, ofEdited.value_or(start), when, trial);
    if (trial == Trial::OverResults && !start.hashSeed) compareWithResultsVaried(old.take(), start);
}

void Prover::repeat(const std::function<void(const Take&)>& inspect) {
    const std::size_t count = repeatsOf(request_, rehearser_.commands());
    if (count == 0) return;
    say_(fmt::format("Timing {}.", counted(static_cast<std::int64_t>(count), "repeat")));
    Rehearser ofLaterRun(recorded_, request_.permissions);
    if (!addRepeats(ofLaterRun, start_, folder_, count, say_, inspect))
        gaps_.emplace_back("the new source failed in a repeat");
}

ProofNotes Prover::store() {
    ProofNotes notes{.baseline = idsOf(baseline_.recordings),
                     .outputs = findings_.rows(),
                     .edits = edits_->notes(request_.acceptedEdits),
                     .gaps = gaps_,
                     .tolerance = request_.leniency.tolerance};
    amendManifest(folder_, [&](Manifest& manifest) {
        notes.later = idsOf(manifest.recordings);
        for (StageEntry& recording : manifest.recordings) {
            recording.proof.reset();
            if (recording.outputs) findings_.markWhatVaries(*recording.outputs);
        }
        manifest.recordings.at(0).proof = notes;
    });
    return notes;
}

}  // namespace stagescope
