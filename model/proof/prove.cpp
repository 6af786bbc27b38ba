#include "model/proof/prove.h"

#include <fmt/core.h>
#include <sys/stat.h>

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/proof/edits.h"
#include "model/proof/findings.h"
#include "model/proof/repeats.h"
#include "model/proof/stored_runs.h"
#include "model/proof/timings.h"
#include "model/proof/updates/update_trials.h"
#include "model/record/record.h"
#include "model/record/stage/stage_files.h"
#include "model/record/stage/staging.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

/// With the usual one, these leave a set of two texts one chance in a thousand to keep its order throughout.
constexpr std::size_t furtherHashSeeds = 9;
constexpr std::chrono::seconds timeForRemoteRisk{20};

/// An attempt that left no figures is no run.
bool holdsRun(const Path& folder) {
    return fs::exists(folder) && std::ranges::any_of(entriesOf(folder), isRunFile);
}

std::size_t repeatsOf(const ProofRequest& request, const std::vector<KeptCommand>& commands) {
    const auto ofCommand = [](const KeptCommand& command) { return command.request.repeats; };
    return request.repeats.value_or(ofCommand(std::ranges::max(commands, {}, ofCommand)));
}

/// In seconds since 1970.
double startOf(const Run& run) {
    double start = std::numeric_limits<double>::max();
    for (const Process& process : run.processes) {
        if (process.stated && process.stated->exactStart)
            start = std::min(start, *process.stated->exactStart);
    }
    return start;
}

/// For takes that may differ although the edit is right.
void doubtDifferences(std::vector<ComparedOutput>& outputs) {
    for (ComparedOutput& output : outputs) {
        if (output.comparison.differs()) output.comparison.result = OutputComparison::Result::Unsure;
    }
}

/// The files that both wrote, but not with the same bytes.
std::set<Path> filesRespelled(const Take& old, const Take& edited) {
    std::map<Path, std::string> written;
    for (const SeenOutput& output : old.outputs()) written[output.path] = output.note.sha256;
    std::set<Path> files;
    for (const SeenOutput& output : edited.outputs()) {
        if (!output.path.empty() && written.contains(output.path) &&
            written[output.path] != output.note.sha256)
            files.insert(output.path);
    }
    return files;
}

class Prover {
public:
    Prover(const ProofRequest& request, const Run& baseline, const std::vector<KeptCommand>& commands,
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

    ProofNotes rehearse() {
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
        const bool mayDifferNextTime =
            start_.edited.empty() ? old.take().missedHiddenFile : !start_.isAsToday();
        if (!findings_.anyDiffers() && mayDifferNextTime) compareSecondExecutions();
        if (findings_.allPass() && !start_.edited.empty())
            compareOverOwnResults(old.take(), recorded ? *recorded : old.take());
        if (findings_.allPass() && !start_.edited.empty()) compareOverStaleResults();
        repeat([&](const Take& take) {
            findings_.addDoubts(old.comparedWith(take, request_.leniency), "in a repeat");
        });
        return store();
    }

    /// The baseline's digests are all that there is of the old source.
    ProofNotes runInPlace() {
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

private:
    enum class Trial { OfSameOutputs, OfMoreOutputs, OnMadeUpData, OverResults };

    [[nodiscard]] Start withOldSource(Start start) const {
        start.edited.clear();
        return start.with(oldTexts_);
    }

    [[nodiscard]] Start limited(Start start, const OldSource& old) const {
        constexpr double slowdown = 30;  // before Python 3.12, to see which edits run is slow
        if (request_.stopsRunaways) start.limits = limitsBeyond(old.take(), slowdown);
        return start;
    }

    Take recordEdited(const Start& start) {
        const bool replaces = request_.replaces || (fs::exists(folder_ / manifestName) && !holdsRun(folder_));
        Take take = rehearser_.record(start, folder_, replaces, repeatsOf(request_, rehearser_.commands()),
                                      say_, recorded_);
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

    /// `when` says how this start differs from the usual one.
    void compareEdited(OldSource& old, const Start& start, const std::string& when,
                       Trial trial = Trial::OfSameOutputs) {
        say_(fmt::format("Rehearsing the new source{}.",
                         when.empty() ? ", to see that each edit runs" : " " + when));
        const Take edited = rehearser_.run(limited(start, old), edits_->written.settings());
        if (!edited.failure.empty()) {
            const std::string gap =
                "the new source failed " + (when.empty() ? "in its second rehearsal" : when);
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

    /// A cache that knows of the edit is filled again, and a result that is right may be left as it is.
    /// One that holds the time is the same only for now.
    void setAsideWhatIsAlreadyRight(std::vector<ComparedOutput>& outputs, const Take& edited) {
        const auto isWrittenAgain = [&](const ComparedOutput& output) {
            return output.comparison.after && findings_.changesNothing(output.comparison);
        };
        std::set<std::string> stamped;
        if (std::ranges::any_of(outputs, isWrittenAgain)) {
            for (const ComparedOutput& output : compareTakes({edited}, edited, request_.leniency, true)) {
                if (output.followsClock) stamped.insert(output.comparison.file);
            }
        }
        std::erase_if(outputs, [&](const ComparedOutput& output) {
            if (!findings_.changesNothing(output.comparison) || stamped.contains(output.comparison.file))
                return false;
            if (output.comparison.before) leftAlone_.insert(output.path);
            return true;
        });
    }

    void compareWithResultsHidden(const Take& usual) {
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

    /// `usual` is the old source's take on the files as they are.
    UpdateTrials trialsOf(UpdatedFiles& updated, const Take& usual) {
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

    /// The recording may have been the job's first execution, and have made the file that later ones update.
    void compareWithResultsVaried(const Take& second, const Start& today) {
        const auto isUpdatedResult = [&](const SeenOutput& output) {
            return output.note.action == OutputNote::Action::Updated && start_.created.contains(output.path);
        };
        if (start_.edited.empty() || !findings_.allPass() ||
            std::ranges::none_of(second.outputs(), isUpdatedResult))
            return;
        UpdatedFiles updated(second, today, request_.leniency.ignored);
        trialsOf(updated, second).varyResults();
        findings_.addRows(updated.unvaried(start_.created));
    }

    void compareWithUpdatesUndone(const Take& usual) {
        UpdatedFiles updated(usual, start_, request_.leniency.ignored);
        if (updated.empty()) return;
        UpdateTrials trials = trialsOf(updated, usual);
        trials.varyRows();
        if (!start_.edited.empty() && findings_.allPass()) trials.undoWork(rehearser_.commands());
        findings_.addRows(updated.untested(baseline_, !start_.edited.empty()));
    }

    void compareWithOtherHashSeeds(OldSource& old, const Start& usual, Trial trial) {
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

    /// To append and to replace are alike while there is no file yet, and so are a cache that is kept right
    /// and one that is not.
    void compareSecondExecutions() {
        compareFrom(start_.asToday(), "over the results of the recording", Trial::OverResults);
        if (leftAlone_.empty()) return;
        Start spoilt = start_.asToday();
        for (const Path& file : leftAlone_) {
            struct stat status{};
            stat(file.c_str(), &status);
            spoilt.earlier[file] = {.bytes = status.st_size, .modified = status.st_mtime * 1'000'000'000};
        }
        compareFrom(spoilt, "over results that hold something else", Trial::OfSameOutputs);
    }

    [[nodiscard]] Start startAfter(const Take& take) const {
        Start start = start_.asToday();
        for (const SeenOutput& output : take.outputs()) {
            if (!output.path.empty() && output.place != output.path && fs::is_regular_file(output.place))
                start.earlier[output.path] = {.copyOf = output.place};
        }
        return start;
    }

    /// What a job adds to a file that it reads may keep its next execution from adding the same again. And
    /// what a comparison forgives, such as quoting, may matter to the code that reads the file back.
    void compareOverOwnResults(const Take& usual, const Take& edited) {
        const Start start = startAfter(usual);
        const std::set<Path> respelled = filesRespelled(usual, edited);
        const auto isReadAndChanged = [&](const SeenOutput& output) {
            const auto readsIt = [&](const KeptCommand& command) {
                return command.inputs.contains(output.path);
            };
            return (respelled.contains(output.path) && readNextTime_.contains(output.path)) ||
                   (start.earlier.contains(output.path) && output.note.action != OutputNote::Action::Wrote &&
                    output.existed && std::ranges::any_of(rehearser_.commands(), readsIt));
        };
        if (std::ranges::any_of(usual.outputs(), isReadAndChanged))
            compareFrom(start, "over the results of an execution before it", Trial::OverResults,
                        startAfter(edited));
    }

    [[nodiscard]] std::set<Path> resultsOfRecording() const {
        std::set<Path> results = start_.created;
        for (const auto& [file, earlier] : start_.earlier) results.insert(file);
        return results;
    }

    /// Those of them that the take has left as it found them.
    [[nodiscard]] std::set<Path> resultsLeftBy(const Take& take) const {
        std::set<Path> results = resultsOfRecording();
        for (const SeenOutput& output : take.outputs()) results.erase(output.path);
        std::erase_if(results, [](const Path& file) { return !fs::is_regular_file(file); });
        return results;
    }

    /// A job may use a result again only while that is new, or newer than another. So the second order makes
    /// the later of any two the earlier.
    void compareOverStaleResults() {
        std::vector<Path> oldestFirst(reused_.begin(), reused_.end());
        for (std::size_t order = 0; order < std::min<std::size_t>(2, reused_.size()) && findings_.allPass();
             ++order) {
            compareOverResultsAged(oldestFirst);
            std::ranges::reverse(oldestFirst);
        }
    }

    void compareOverResultsAged(const std::vector<Path>& oldestFirst) {
        constexpr std::int64_t minute = 60'000'000'000;
        std::int64_t modified = 400'000'000'000'000'000;  // nanoseconds: in 1982
        Start aged = start_.asToday();
        for (const Path& file : oldestFirst)
            aged.earlier[file] = {.copyOf = file, .modified = modified += minute};
        say_("Rehearsing the old source over results that are old, to see whether it makes them again.");
        bool makesAny = false;
        const Take take = rehearser_.run(withOldSource(aged), {}, false);
        for (const SeenOutput& output : take.outputs()) {
            if (!reused_.contains(output.path)) continue;
            makesAny = true;
            if (output.note.action != OutputNote::Action::Wrote) continue;  // it needs what the file holds
            aged.earlier[output.path].copyOf.clear();
            aged.earlier[output.path].bytes = static_cast<std::int64_t>(fs::file_size(output.path));
        }
        if (makesAny)
            compareFrom(aged, "over results that are old and hold something else", Trial::OfSameOutputs);
    }

    /// A job may rightly refuse to run twice, and an edit must not break that guard.
    void expectSameRefusal(OldSource& old, const Start& start, const std::string& when) {
        if (start_.edited.empty()) return;
        say_(fmt::format("Rehearsing the new source {}, where the old fails.", when));
        const Take edited = rehearser_.run(limited(start, old));
        if (edited.failure.empty() || edited.executions.size() != old.take().executions.size()) {
            gaps_.push_back(fmt::format("the old source refuses to run {}, and the new does not", when));
            return;
        }
        std::vector<ComparedOutput> outputs = old.comparedWith(edited, request_.leniency);
        // A traceback quotes the source, and a log may hold one too.
        std::erase_if(outputs,
                      [](const auto& one) { return one.comparison.file == OutputNote::standardError; });
        doubtDifferences(outputs);
        findings_.addDoubts(outputs, when + ", where both sources fail");
    }

    /// The new source begins from `ofEdited`, if that is given.
    void compareFrom(const Start& start, const std::string& when, Trial trial,
                     const std::optional<Start>& ofEdited = {}) {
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

    void repeat(const std::function<void(const Take&)>& inspect) {
        const std::size_t count = repeatsOf(request_, rehearser_.commands());
        if (count == 0) return;
        say_(fmt::format("Timing {}.", counted(static_cast<std::int64_t>(count), "repeat")));
        Rehearser ofLaterRun(recorded_, request_.permissions);
        if (!addRepeats(ofLaterRun, start_, folder_, count, say_, inspect))
            gaps_.emplace_back("the new source failed in a repeat");
    }

    ProofNotes store() {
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

    const ProofRequest& request_;
    const Run& baseline_;
    std::optional<SkippedWork>& skipped_;
    const Say& say_;
    Path folder_;
    SourceTexts oldTexts_;
    Rehearser rehearser_;
    Start start_;
    std::vector<KeptCommand> recorded_;
    std::optional<Edits> edits_;
    Findings findings_;
    std::vector<std::string> gaps_;
    std::optional<std::chrono::steady_clock::time_point> endOfRemoteTrials_;
    std::set<Path> leftAlone_;     // the recording's results that only the old source writes again
    std::set<Path> readNextTime_;  // by the old source, over the results of the recording
    std::set<Path> reused_;        // the results that the old source does not write again
};

}  // namespace

ExecutionCount executionsOf(const ProofRequest& request, const std::vector<KeptCommand>& commands) {
    const std::size_t repeats = repeatsOf(request, commands);
    if (request.permissions.isInPlace) return {1 + repeats, 2 + repeats};
    constexpr std::size_t starts = 11 + UpdatedFiles::mostTrials;
    constexpr std::size_t takesOfComparison = 4;  // three of the old source, and the new
    constexpr std::size_t takesOfStart = 2 * takesOfComparison + furtherHashSeeds;
    return {2 + repeats, 2 + starts * takesOfStart + SkippedWork::mostTrials + repeats};
}

void checkTarget(const ProofRequest& request) {
    if (std::error_code missing; fs::equivalent(request.before, request.after, missing))
        throw Failure(request.after, "is the baseline itself; name another folder with --dir");
    if (holdsRun(request.after) && !request.replaces)
        throw Failure(request.after, "already holds a run; name a new folder, or give --replace");
    if (!request.keepIn.empty() && fs::exists(request.keepIn) && !fs::is_empty(request.keepIn))
        throw Failure(request.keepIn, "is not empty; name a new folder for the files that differ");
}

void refuseObstacles(const Run& baseline, const Obstacles& obstacles) {
    if (const std::vector<std::string> clauses = blindSpotsOf(baseline); !clauses.empty())
        throw Failure("Not proven, and nothing was run: " + joined(clauses, "; "));
    if (const std::string sentences = obstacles.inWords(); !sentences.empty())
        throw Failure("Not proven, and nothing was run. " + sentences);
}

ProofNotes proveCommands(const ProofRequest& request, const Run& baseline,
                         const std::vector<KeptCommand>& commands, std::optional<SkippedWork>& skipped,
                         const Say& say) {
    Prover prover(request, baseline, commands, skipped, say);
    return request.permissions.isInPlace ? prover.runInPlace() : prover.rehearse();
}

ProofNotes prove(const ProofRequest& request, const Run& baseline, const Say& say) {
    const std::vector<KeptCommand> commands = commandsOf(request.before);
    checkTarget(request);
    refuseObstacles(baseline, Obstacles::of(commands, request.permissions, executionsOf(request, commands)));
    std::optional<SkippedWork> skipped;
    return proveCommands(request, baseline, commands, skipped, say);
}

}  // namespace stagescope
