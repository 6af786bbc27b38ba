#include "model/tune/round.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/proof/verdict.h"
#include "model/table/units.h"

namespace stagescope::tune {
namespace {

using Outcome = Candidate::Outcome;

Chosen without(Chosen all, const Chosen& some) {
    std::erase_if(all, [&](std::size_t number) { return some.contains(number); });
    return all;
}

/// The second part has the suspects, if there are both those and others.
std::pair<Chosen, Chosen> inTwo(const Chosen& batch, const Chosen& suspects = {}) {
    Chosen first = without(batch, suspects);
    if (first.empty() || first == batch)
        first = {batch.begin(), std::next(batch.begin(), std::ssize(batch) / 2)};
    return {first, without(batch, first)};
}

std::string countOf(const Chosen& batch) {
    return counted(std::ssize(batch), "candidate");
}

std::string labelsOf(const Tuning& tuning, const Chosen& chosen) {
    std::vector<std::string> labels;
    labels.reserve(chosen.size());
    for (const std::size_t number : chosen) labels.push_back(tuning.candidates[number].label());
    return listed(labels, 3);
}

}  // namespace

Round::Round(Pipeline& pipeline, Tuning& tuning, const LineTimes& before, const Reporter& report)
    : pipeline_(pipeline),
      tuning_(tuning),
      before_(before),
      report_(report),
      base_(tuning.textsWith(tuning.kept())) {}

RunPtr Round::run(const std::function<bool()>& isTimeShort) {
    report_.step("Rehearsing the source that the candidates are compared with.");
    trials_.emplace(pipeline_, tuning_, base_, tuning_.with(Outcome::Waiting), report_.detail);
    // One that fails its proof makes room for those that it excluded.
    do {
        for (Chosen batch; (gaining_ == proven_ || !isTimeShort()) && !(batch = nextBatch()).empty();) {
            Chosen sound = gaining_;
            sift(batch, sound, [&](const Chosen& chosen) {
                report_.step(fmt::format("Trying {}.", countOf(without(chosen, sound))));
                return trials_->check(chosen);
            });
            if (sound != gaining_) judgeByLines(without(sound, gaining_));
        }
        if (gaining_ == proven_) break;
        sift(without(gaining_, proven_), proven_, [&](const Chosen& chosen) { return prove(chosen); });
        gaining_ = proven_;
    } while (true);

    for (const std::size_t number : tuning_.with(Outcome::Waiting)) {
        const auto rival = std::ranges::find_if(proven_, [&](std::size_t other) {
            return tuning_.candidates[other].excludes(tuning_.candidates[number]);
        });
        reject(number, {Outcome::Untried, tuning_.candidates[*rival].label() + " edits the same code"});
    }
    return run_;
}

Chosen Round::nextBatch() {
    Chosen batch;
    for (const std::size_t number : tuning_.with(Outcome::Waiting)) {
        Candidate& candidate = tuning_.candidates[number];
        const auto excludesIt = [&](std::size_t other) {
            return tuning_.candidates[other].excludes(candidate);
        };
        if (std::ranges::any_of(gaining_, excludesIt) || std::ranges::any_of(batch, excludesIt)) continue;
        batch.insert(number);
        candidate.outcome = Outcome::Trying;
    }
    return batch;
}

void Round::sift(const Chosen& batch, Chosen& passed, const Check& check, std::optional<Fault> known) {
    const Chosen all = joinedSets(passed, batch);
    const std::optional<Fault> fault = known ? std::move(known) : check(all);
    if (!fault) {
        passed = all;
        return;
    }
    if (batch.size() == 1) {
        reject(*batch.begin(), *fault);
        Candidate& candidate = tuning_.candidates[*batch.begin()];
        if (candidate.kind == Candidate::Kind::Given && !passed.empty())
            candidate.detail += ", when it was tried with " + labelsOf(tuning_, passed);
        return;
    }
    const auto [first, second] = inTwo(batch, fault->suspects);
    sift(first, passed, check);
    sift(second, passed, check, joinedSets(passed, second) == all ? fault : std::nullopt);
}

Savings Round::savingsOf(const Chosen& chosen, const LineTimes& before) {
    OwnLines linesBefore;
    for (const std::size_t number : chosen) linesBefore[number] = tuning_.candidates[number].lines;
    return {before, trials_->record(chosen), linesBefore, Version(tuning_, base_, chosen).ownLines};
}

void Round::judgeByLines(const Chosen& batch) try {
    report_.step(fmt::format("Measuring the lines of {}.", countOf(batch)));
    const Chosen all = joinedSets(gaining_, batch);
    Savings savings = savingsOf(all, before_);
    const auto isClear = [&](std::size_t number) { return savings.ofCandidates[number].isClearGain(); };
    // The machine may have got busier or quieter since the round began.
    if (savings.hasLossElsewhere || (savings.hasChangeElsewhere && !std::ranges::all_of(batch, isClear)))
        savings = savingsOf(all, trials_->record({}));
    if (std::ranges::any_of(batch,
                            [&](auto one) { return savings.ofCandidates[one].deservesSecondLook(); })) {
        trials_->forgetRecording(all);
        for (const auto& [number, again] : savingsOf(all, trials_->record({})).ofCandidates) {
            if (!isClear(number)) savings.ofCandidates[number].takeLeastOf(again);
        }
    }
    const auto updatesFiles = [](const KeptCommand& command) { return !command.footprint.updated.empty(); };
    const std::string whyIdle =
        std::ranges::any_of(pipeline_.commands(), updatesFiles)
            ? " (if the recording has done their work in a file that it updates, put back an earlier copy)"
            : "";
    Chosen clear;
    Chosen unclear;
    for (const std::size_t number : batch) {
        Candidate& candidate = tuning_.candidates[number];
        const Savings::OfCandidate& own = savings.ofCandidates[number];
        candidate.secondsSaved = own.before.all - own.after.all;
        candidate.secondsLeft = own.after.all;
        candidate.detail = std::max(own.before.all, own.after.all) < leastExactSecondsSaved
                               ? "its own lines take next to no time" + whyIdle
                               : fmt::format("its lines went from {} to {}", formatSeconds(own.before.all),
                                             formatSeconds(own.after.all));
        // A rule knows which lines its patch makes faster. Of a user's diff, another's loss may hide the
        // gain.
        const bool mayGainElsewhere =
            candidate.kind == Candidate::Kind::Given &&
            (savings.secondsSavedElsewhere > 0 || (savings.hasChangeElsewhere && batch.size() > 1));
        if (isClear(number)) {
            clear.insert(number);
        } else if (mayGainElsewhere || (savings.bytesSaved > 0 && candidate.mayFreeMemory)) {
            unclear.insert(number);
        } else {
            const bool savesSome = candidate.secondsSaved >= leastExactSecondsSaved;
            reject(number,
                   {Outcome::Slower, candidate.detail + (savesSome ? ", which is no clear gain" : "")});
        }
    }
    if (savings.hasLossElsewhere) {
        judgeLosses(clear);
    } else {
        gaining_.merge(clear);
    }
    if (!unclear.empty()) judgeByStages(unclear);
} catch (const NewSourceFailed& failure) {
    for (const std::size_t number : without(batch, gaining_)) {
        if (tuning_.candidates[number].outcome == Outcome::Trying)
            reject(number, Fault::ofFailure(failure.how));
    }
}

/// For those of which one may only have moved its cost to other lines.
void Round::judgeLosses(const Chosen& batch) {
    if (batch.empty()) return;
    report_.step(fmt::format("Measuring the other lines with {}.", countOf(batch)));
    const auto hasLoss = [&](const Chosen& some) {
        try {
            return savingsOf(some, trials_->record({})).hasLossElsewhere;
        } catch (const NewSourceFailed&) {
            return false;  // one of them needs another, which the proof will show
        }
    };
    const Chosen all = joinedSets(gaining_, batch);
    if (hasLoss(batch) && batch.size() > 1) {
        const auto [first, second] = inTwo(batch);
        judgeLosses(first);
        // If the first half was suspected and then cleared, the loss was the machine's.
        if (!hasLoss(first) || !without(first, gaining_).empty()) return judgeLosses(second);
    } else if (hasLoss(batch) &&
               trials_->timeInTurn(gaining_, all).rulesOut(tuning_.secondsSavedBy(batch) / 2)) {
        const std::size_t only = *batch.begin();
        return reject(only,
                      {Outcome::Slower, tuning_.candidates[only].detail + ", but other lines took longer"});
    }
    gaining_ = all;
}

/// For those whose effect lies on other lines than their own.
void Round::judgeByStages(const Chosen& batch) try {
    report_.step(fmt::format("Measuring the stages with {}.", countOf(batch)));
    const Chosen all = joinedSets(gaining_, batch);
    const Savings savings(trials_->record(gaining_), trials_->record(all));
    const bool mayGain = savings.secondsSavedElsewhere > 0 || savings.bytesSaved > 0;
    const auto losesOnItsLines = [&](std::size_t number) {
        return tuning_.candidates[number].secondsSaved < -leastSecondsSaved;
    };
    if (batch.size() > 1 &&
        (mayGain || savings.hasChangeElsewhere || std::ranges::any_of(batch, losesOnItsLines))) {
        const auto [first, second] = inTwo(batch);
        judgeByStages(first);
        return judgeByStages(second);
    }
    // A peak is the same each time, but a time is not.
    const bool isOnlySmaller = savings.bytesSaved > 0 && !savings.hasChangeElsewhere;
    const bool gains = isOnlySmaller || (mayGain && trials_->timeInTurn(gaining_, all).isSure());
    for (const std::size_t number : batch) {
        Candidate& candidate = tuning_.candidates[number];
        if (!gains) {
            reject(number,
                   {Outcome::Slower,
                    candidate.detail + (savings.bytesSaved > 0 ? ", and its stage got smaller but slower"
                                                               : ", and its stage showed no clear gain")});
        } else if (savings.bytesSaved > 0) {
            candidate.bytesSaved = savings.bytesSaved;
            candidate.detail =
                fmt::format("its stage's peak of memory fell by {}", formatBytes(savings.bytesSaved));
        } else {
            candidate.secondsSaved = savings.secondsSavedElsewhere;
            candidate.detail =
                fmt::format("its stage took {} less", formatSeconds(savings.secondsSavedElsewhere));
        }
    }
    if (gains) gaining_ = all;
} catch (const NewSourceFailed& failure) {
    for (const std::size_t number : batch) reject(number, Fault::ofFailure(failure.how));
}

std::optional<Fault> Round::prove(const Chosen& chosen) try {
    report_.step(fmt::format("Proving {}, on every command.", countOf(chosen)));
    const Version version(tuning_, base_, chosen);
    const Pipeline::Proof proof = pipeline_.prove(version.texts, report_.detail);
    const Verdict verdict = Verdict::of(proof.notes);
    if (verdict.kind == Verdict::Kind::Proven) {
        for (const std::size_t number : chosen) tuning_.candidates[number].outcome = Outcome::Kept;
        tuning_.proof = verdict.sentence;
        run_ = proof.run;
        return {};
    }
    Fault fault = Fault::ofProof(proof.notes);
    for (const EditNote& edit : proof.notes.edits.value_or(std::vector<EditNote>())) {
        const Path file = (pipeline_.commands().front().workingFolder / edit.file).lexically_normal();
        if (edit.ran || edit.isAccepted) continue;
        const auto line = static_cast<int>(edit.line);
        fault.suspects.merge(version.candidatesAt(file, line));
        // A piece that was deleted has its line in the old source.
        for (const std::size_t number : chosen) {
            const Lines& old = tuning_.candidates[number].lines;
            if (old.contains(file) && old.at(file).contains(line)) fault.suspects.insert(number);
        }
    }
    return fault;
} catch (const NewSourceFailed& failure) {
    return Fault::ofFailure(failure.how);
}

void Round::reject(std::size_t number, const Fault& fault) {
    Candidate& candidate = tuning_.candidates[number];
    candidate.outcome = fault.outcome;
    candidate.detail = fault.detail;
    candidate.example = fault.example;
    if (fault.outcome != Outcome::Slower) candidate.secondsSaved = candidate.bytesSaved = std::nullopt;
}

}  // namespace stagescope::tune
