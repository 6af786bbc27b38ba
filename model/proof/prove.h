// The work of `stagescope prove`: rehearses a run's old source and today's, and stores what it saw.
#pragma once

#include "model/proof/skipped_work.h"

namespace stagescope {

struct ProofRequest {
    Path before, after;
    std::optional<std::size_t> repeats;  // with none, as many as before
    bool replaces = false;
    Permissions permissions;
    Leniency leniency;
    std::vector<std::string> acceptedEdits;  // that need not run
    Path keepIn;                             // for the files that differ; empty to keep none
    SourceTexts newTexts;                    // in place of today's files
    bool stopsRunaways = false;              // the new source is killed if it needs far more than the old
};

class NewSourceFailed : public Failure {
public:
    /// `how` is a clause, such as "ended with exit code 1".
    explicit NewSourceFailed(const std::string& how)
        : Failure("Not proven: the new source " + how), how(how) {}

    std::string how;
};

/// How often a proof runs the commands.
ExecutionCount executionsOf(const ProofRequest& request, const std::vector<KeptCommand>& commands);

/// Records the later run, with the notes that its verdict rests on. Returns those, with the examples that the
/// run does not hold. Throws Failure if it cannot get that far, and Interrupted.
ProofNotes prove(const ProofRequest& request, const Run& baseline, const Say& say);

// The steps of that, for a caller that makes many proofs. They throw as it does.
void checkTarget(const ProofRequest& request);
void refuseObstacles(const Run& baseline, const Obstacles& obstacles);

/// `skipped` is filled in by the first proof of a baseline, and spares the later ones its trials.
ProofNotes proveCommands(const ProofRequest& request, const Run& baseline,
                         const std::vector<KeptCommand>& commands, std::optional<SkippedWork>& skipped,
                         const Say& say);

}  // namespace stagescope
