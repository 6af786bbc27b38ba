#include "model/tune/tune.h"

#include "model/proof/verdict.h"
#include "model/tune/budget.h"
#include "model/tune/enlisting.h"
#include "model/tune/gathering.h"
#include "model/tune/given_patch.h"
#include "model/tune/round.h"

namespace stagescope::tune {
namespace {

namespace fs = std::filesystem;

class Tuner {
public:
    using Outcome = Candidate::Outcome;

    Tuner(const Request& request, const Say& say, const std::function<void(const Tuning&)>& onChange)
        : request_(request), say_(say), onChange_(onChange), budget_(request.budget) {}

    Tuning run() && {
        if (!request_.terms.after.empty()) checkTarget(request_.terms);
        std::vector<Candidate> given = request_.command.empty() ? std::vector<Candidate>() : givenPatches({});
        pipeline_.emplace(request_.terms, request_.command, report_.step);
        const Path& workingFolder = pipeline_->commands().front().workingFolder;
        if (request_.command.empty()) given = givenPatches({workingFolder});
        const RunPtr usersRun = pipeline_->run();
        const bool wasEdited = isEditedSince(pipeline_->commands());
        budget_.arm();
        try {
            search(std::move(given));
            if (!tuning_.kept().empty()) measureGain();
            if (!tuning_.kept().empty() && !request_.terms.after.empty()) recordForUser();
            budget_.disarm();
            Supervisor::stopIfAsked();
        } catch (const Interrupted& interruption) {
            if (interruption.signal != SIGINT) throw;
            tuning_.whyCutShort =
                budget_.hasLessThan(0) ? "The budget ran out." : "The search was interrupted.";
        } catch (const Failure& failure) {
            if (tuning_.kept().empty()) throw;
            tuning_.whyCutShort = std::string("The search could not go on. ") + failure.what();
        }
        budget_.disarm();
        if (!tuning_.kept().empty()) pipeline_->refuseIfEdited();
        for (const std::size_t number :
             joinedSets(tuning_.with(Outcome::Waiting), tuning_.with(Outcome::Trying)))
            settle(number, Outcome::Untried, "the search ended first");
        if (request_.command.empty() && tuning_.whyCutShort.empty()) keepNotes(*usersRun, wasEdited);
        // Git takes no path that leads out of its folder.
        for (const auto& [file, text] : tuning_.textsWith(tuning_.kept())) {
            while (*file.lexically_relative(tuning_.folder).begin() == "..")
                tuning_.folder = tuning_.folder.parent_path();
        }
        return std::move(tuning_);
    }

private:
    [[nodiscard]] std::vector<Candidate> givenPatches(std::vector<Path> folders) const {
        folders.insert(folders.begin(), fs::current_path());
        std::vector<Candidate> given;
        given.reserve(request_.patches.size());
        for (const Path& diff : request_.patches) given.push_back(givenPatch(diff, folders));
        return given;
    }

    void search(std::vector<Candidate> candidates) {
        constexpr int mostRounds = 8;
        // They are listed even if the search ends before their turn.
        enlist(tuning_, std::move(candidates), 1);
        pipeline_->prepare();
        enlist(tuning_,
               request_.only ? *request_.only : candidatesOf(*pipeline_, pipeline_->run(), {}, report_.step),
               1);
        shareLinesOfPatches(tuning_);
        leaveOutTrifles(tuning_, LineTimes(pipeline_->run()), pipeline_->commands());
        if (tuning_.with(Outcome::Waiting).empty()) return;

        report_.step("Rehearsing the source as it is, to see that it can be proven.");
        const double began = budget_.secondsSpent();
        const Pipeline::Proof unedited = pipeline_->prove({}, report_.detail);
        refuseUnlessProven(unedited.notes);
        const double secondsOfProof = budget_.secondsSpent() - began;
        LineTimes before(unedited.run);
        for (int round = 1; !tuning_.with(Outcome::Waiting).empty();) {
            const RunPtr run = Round(*pipeline_, tuning_, before, report_).run([&] {
                return budget_.hasLessThan(3 * secondsOfProof);
            });
            if (!run || request_.only || ++round > mostRounds) return;
            report_.step("Looking at the new profile.");
            before = LineTimes(run);
            enlist(tuning_, candidatesOf(*pipeline_, run, tuning_.textsWith(tuning_.kept()), report_.step),
                   round);
            leaveOutTrifles(tuning_, before, pipeline_->commands());
            Supervisor::stopIfAsked();
        }
    }

    static void refuseUnlessProven(const ProofNotes& notes) {
        const Verdict verdict = Verdict::of(notes);
        if (verdict.kind == Verdict::Kind::Proven) return;
        std::vector<std::string> options;
        for (const OutputComparison& output : notes.outputs) {
            if (output.result < OutputComparison::Result::Ignored && options.size() < 3)
                options.push_back(output.options.empty() ? Ignored::optionFor(output.file)
                                                         : joined(output.options, " "));
        }
        throw Failure("Nothing can be proven, even with no edit: " + verdict.reason() +
                      (options.empty() ? "" : ". If that does not matter, give " + joined(options, " ")));
    }

    void measureGain() {
        const Chosen kept = tuning_.kept();
        const SourceTexts texts = tuning_.textsWith(kept);
        SourceTexts oldTexts = tuning_.originals;
        std::erase_if(oldTexts, [&](const auto& entry) { return !texts.contains(entry.first); });
        Rehearser rehearser(pipeline_->commands(), pipeline_->terms().permissions);
        const Start start = Start::afresh(pipeline_->commands());
        report_.step("Timing the old source and the new in turn.");
        try {
            Gain::measure(rehearser, start.with(oldTexts), start.with(texts), [&](const Gain& gain) {
                tuning_.gain = gain;
                report_.detail(fmt::format("Timed {} of at most {} pairs.", gain.pairs, Gain::mostPairs));
            });
        } catch (const NewSourceFailed& failure) {
            return dropAll(Outcome::Fails, Fault::ofFailure(failure.how).detail + " when it was timed");
        }
        const Gain gain = *tuning_.gain;
        if (!gain.isSure() && gain.time().high >= 1 && !standsOnItsLines(gain))
            dropAll(Outcome::Slower,
                    "timed in turn with the old source, the new ran at " + gain.time().inWords());
    }

    /// On a noisy machine five pairs may not be sure of a gain that is far beyond the noise of its lines.
    [[nodiscard]] bool standsOnItsLines(const Gain& gain) const {
        const double saved = tuning_.secondsSavedBy(tuning_.kept());
        double left = 0;
        for (const std::size_t number : tuning_.kept()) left += tuning_.candidates[number].secondsLeft;
        return saved > std::max({0.05, gain.time().before / 20, left / 2}) && !gain.rulesOut(saved / 2);
    }

    void dropAll(Outcome outcome, const std::string& why) {
        for (const std::size_t number : tuning_.kept())
            settle(number, outcome, tuning_.candidates[number].detail + ", but " + why);
        tuning_.proof.clear();
        tuning_.gain.reset();
    }

    void settle(std::size_t number, Outcome outcome, std::string detail) {
        tuning_.candidates[number].outcome = outcome;
        tuning_.candidates[number].detail = std::move(detail);
    }

    void recordForUser() {
        report_.step(fmt::format("Recording the new source into {}.", request_.terms.after.native()));
        const ProofNotes notes = pipeline_->proveForUser(tuning_.textsWith(tuning_.kept()));
        if (Verdict::of(notes).kind == Verdict::Kind::Proven) return;
        const Fault fault = Fault::ofProof(notes);
        dropAll(fault.outcome, "in the last proof " + fault.detail);
    }

    void keepNotes(const Run& run, bool wasEdited) const {
        advice::TrialNotes notes = advice::TrialNotes::of(run);
        notes.provenTogether.clear();
        // What the user let pass this time is not to pass unasked.
        const ProofRequest& terms = request_.terms;
        bool isPlain = !wasEdited && terms.acceptedEdits.empty() && terms.leniency.ignored.patterns.empty() &&
                       !terms.leniency.anyOrder && terms.leniency.tolerance == Leniency().tolerance;
        for (const Candidate& candidate : tuning_.candidates) {
            const bool isKept = candidate.outcome == Outcome::Kept;
            if (candidate.key.empty() || candidate.round > 1) {
                isPlain = isPlain && (!isKept || candidate.round > 1);
                continue;
            }
            notes.ofPatches[candidate.key] = {
                isKept, candidate.sentence(),
                isKept && !candidate.bytesSaved ? candidate.secondsSaved : std::nullopt};
            if (isKept) notes.provenTogether.insert(candidate.key);
        }
        if (!isPlain) notes.provenTogether.clear();
        notes.keepFor(run);
    }

    const Request& request_;
    const Say& say_;
    const std::function<void(const Tuning&)>& onChange_;
    Budget budget_;
    Tuning tuning_{.folder = fs::current_path()};
    Reporter report_{[this](const std::string& sentence) {
                         say_(sentence);
                         report_.detail(sentence);
                     },
                     [this](const std::string& sentence) {
                         tuning_.activity = sentence;
                         if (onChange_) onChange_(tuning_);
                     }};
    std::optional<Pipeline> pipeline_;
};

}  // namespace

Tuning tune(const Request& request, const Say& say, const std::function<void(const Tuning&)>& onChange) {
    return Tuner(request, say, onChange).run();
}

std::optional<advice::Findings> provenAlready(const Run& run, const advice::Advice& advice,
                                              const advice::Findings& findings) {
    advice::Findings passed;
    std::set<std::string> keys;
    for (const advice::Finding* finding : findings) {
        if (!finding->trial) return {};
        if (!finding->trial->hasPassed) continue;
        passed.push_back(finding);
        keys.insert(advice::keyOfPatch(finding->fix, advice.modules));
    }
    if (keys.empty() || keys != advice::TrialNotes::of(run).provenTogether) return {};
    const std::vector<KeptCommand> commands = commandsOf(run.folder());
    const auto hasOtherInput = [](const KeptCommand& command) {
        return std::ranges::any_of(command.inputs,
                                   [](const auto& input) { return input.second.hasChanged(input.first); });
    };
    if (isEditedSince(commands) || std::ranges::any_of(commands, hasOtherInput)) return {};
    return passed;
}

}  // namespace stagescope::tune
