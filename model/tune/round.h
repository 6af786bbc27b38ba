// One round of the search: it tries the candidates that one profile gave, and proves those that gain.
#pragma once

#include "model/tune/trials.h"

namespace stagescope::tune {

/// How the search tells of its progress.
struct Reporter {
    Say step;    // a sentence for each step
    Say detail;  // and for each execution within one
};

class Round {
public:
    /// It takes the candidates that are waiting. `before` is a recording of the source that they edit.
    Round(Pipeline& pipeline, Tuning& tuning, const LineTimes& before, const Reporter& report);

    /// Returns a recording of the source with all that is kept; null if this round kept nothing. Once
    /// `isTimeShort`, it proves what it has and tries no more. Throws Failure and Interrupted.
    RunPtr run(const std::function<bool()>& isTimeShort);

private:
    using Check = std::function<std::optional<Fault>(const Chosen&)>;

    Chosen nextBatch();

    /// Adds to `passed` those that pass the check together with it. `known` is the fault of them all, if seen
    /// already.
    void sift(const Chosen& batch, Chosen& passed, const Check& check, std::optional<Fault> known = {});

    Savings savingsOf(const Chosen& chosen, const LineTimes& before);
    void judgeByLines(const Chosen& batch);
    void judgeLosses(const Chosen& batch);
    void judgeByStages(const Chosen& batch);
    std::optional<Fault> prove(const Chosen& chosen);
    void reject(std::size_t number, const Fault& fault);

    Pipeline& pipeline_;
    Tuning& tuning_;
    const LineTimes& before_;
    const Reporter& report_;
    SourceTexts base_;
    std::optional<Trials> trials_;
    Chosen gaining_;  // they pass together, and each gains
    Chosen proven_;   // of those
    RunPtr run_;
};

}  // namespace stagescope::tune
