// Rehearses sets of one round's candidates, on the commands that they touch.
#pragma once

#include "model/proof/old_source.h"
#include "model/tune/kept_values.h"
#include "model/tune/line_times.h"
#include "model/tune/pipeline.h"
#include "model/tune/tuning.h"

namespace stagescope::tune {

/// The places of the commands that run a candidate's code.
std::set<std::size_t> commandsTouchedBy(const Candidate& candidate, const std::vector<KeptCommand>& commands);

/// Its methods throw Failure and Interrupted.
class Trials {
public:
    /// Runs `base`, which the round starts from, with the probes of `all`.
    Trials(Pipeline& pipeline, const Tuning& tuning, SourceTexts base, const Chosen& all, const Say& say);

    /// Whether they give the same outputs and the same kept values. It takes one execution as a rule.
    std::optional<Fault> check(const Chosen& chosen);

    // These two throw NewSourceFailed too.
    const LineTimes& record(const Chosen& chosen);
    Gain timeInTurn(const Chosen& old, const Chosen& edited);

    /// The next call of `record` then makes a new one.
    void forgetRecording(const Chosen& chosen) { recordings_.erase(chosen); }

private:
    /// Returns whether that went well.
    bool runBase(const std::set<std::size_t>& commands, const Chosen& probed);

    [[nodiscard]] Start startWith(const Version& version) const;
    std::map<std::size_t, std::string> changedValuesIn(const Take& take, const Chosen& chosen);
    bool passAlone(const Chosen& some);

    Pipeline& pipeline_;
    const Tuning& tuning_;
    SourceTexts base_;
    const Say& say_;
    std::optional<Rehearser> rehearser_;
    Start start_;
    std::optional<OldSource> old_;
    bool hasProbes_ = false;
    std::map<Chosen, LineTimes> recordings_;
    std::map<Chosen, bool> passingAlone_;
    int checks_ = 0;
};

}  // namespace stagescope::tune
