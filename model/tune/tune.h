// The work of `stagescope tune`: it tries every candidate, and keeps those that are proven and gain.
#pragma once

#include "model/advice/patching.h"
#include "model/proof/prove.h"
#include "model/tune/tuning.h"

namespace stagescope::tune {

struct Request {
    ProofRequest terms;                // `before` is the run; `after` may be empty
    std::vector<std::string> command;  // to record, in place of a run
    std::vector<Path> patches;
    std::optional<double> budget;                // in seconds
    std::optional<std::vector<Candidate>> only;  // for one round with no others
};

/// It edits no file. Make a Supervisor before any thread starts. SIGINT ends it with what is proven so far.
/// `onChange` gets each state along the way. Throws Failure if nothing can be proven, and Interrupted.
Tuning tune(const Request& request, const Say& say, const std::function<void(const Tuning&)>& onChange = {});

/// Those of the findings whose patches have been proven together, if all have had their trial and neither
/// code nor input has changed since.
std::optional<advice::Findings> provenAlready(const Run& run, const advice::Advice& advice,
                                              const advice::Findings& findings);

}  // namespace stagescope::tune
