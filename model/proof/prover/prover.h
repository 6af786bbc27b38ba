// Takes the steps of one proof, which docs/proving.md lists.
#pragma once

#include <chrono>

#include "model/proof/edits.h"
#include "model/proof/findings.h"
#include "model/proof/prove.h"
#include "model/proof/updates/update_trials.h"

namespace stagescope {

/// An attempt that left no figures is no run.
bool holdsRun(const Path& folder);

std::size_t repeatsOf(const ProofRequest& request, const std::vector<KeptCommand>& commands);

class Prover {
public:
    /// With the usual one, these leave a set of two texts one chance in a thousand to keep its order
    /// throughout.
    static constexpr std::size_t furtherHashSeeds = 9;

    Prover(const ProofRequest& request, const Run& baseline, const std::vector<KeptCommand>& commands,
           std::optional<SkippedWork>& skipped, const Say& say);

    ProofNotes rehearse();

    /// The baseline's digests are all that there is of the old source.
    ProofNotes runInPlace();

private:
    enum class Trial { OfSameOutputs, OfMoreOutputs, OnMadeUpData, OverResults };

    [[nodiscard]] Start withOldSource(Start start) const;

    [[nodiscard]] Start limited(Start start, const OldSource& old) const;

    Take recordEdited(const Start& start);

    /// `when` says how this start differs from the usual one.
    void compareEdited(OldSource& old, const Start& start, const std::string& when,
                       Trial trial = Trial::OfSameOutputs);

    void compareWithResultsHidden(const Take& usual);

    /// `usual` is the old source's take on the files as they are.
    UpdateTrials trialsOf(UpdatedFiles& updated, const Take& usual);

    void compareWithUpdatesUndone(const Take& usual);

    void compareWithOtherHashSeeds(OldSource& old, const Start& usual, Trial trial);

    /// The new source begins from `ofEdited`, if that is given.
    void compareFrom(const Start& start, const std::string& when, Trial trial,
                     const std::optional<Start>& ofEdited = {});

    void repeat(const std::function<void(const Take&)>& inspect);

    ProofNotes store();

    // The job's next execution, over the results of this one, is in next_execution.cpp.
    void setAsideWhatIsAlreadyRight(std::vector<ComparedOutput>& outputs, const Take& edited);
    void compareWithResultsVaried(const Take& second, const Start& today);
    void compareSecondExecutions();
    [[nodiscard]] Start startAfter(const Take& take) const;
    void compareOverOwnResults(const Take& usual, const Take& edited);
    [[nodiscard]] std::set<Path> resultsOfRecording() const;
    [[nodiscard]] std::set<Path> resultsLeftBy(const Take& take) const;
    void compareOverStaleResults();
    void compareOverResultsAged(const std::vector<Path>& oldestFirst);
    void expectSameRefusal(OldSource& old, const Start& start, const std::string& when);
    static std::set<Path> filesRespelled(const Take& old, const Take& edited);

    /// For takes that may differ although the edit is right.
    static void doubtDifferences(std::vector<ComparedOutput>& outputs);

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

}  // namespace stagescope
