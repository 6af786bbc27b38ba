#include "model/proof/prove.h"

#include "model/base/problem.h"
#include "model/base/text.h"
#include "model/proof/prover/prover.h"
#include "model/proof/stored_runs.h"

namespace stagescope {

namespace fs = std::filesystem;

ExecutionCount executionsOf(const ProofRequest& request, const std::vector<KeptCommand>& commands) {
    const std::size_t repeats = repeatsOf(request, commands);
    if (request.permissions.isInPlace) return {1 + repeats, 2 + repeats};
    constexpr std::size_t starts = 11 + UpdatedFiles::mostTrials;
    constexpr std::size_t takesOfComparison = 4;  // three of the old source, and the new
    constexpr std::size_t takesOfStart = 2 * takesOfComparison + Prover::furtherHashSeeds;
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
