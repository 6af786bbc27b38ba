// Runs a command again with no recorder, to time its stages and to see which outputs vary.
#pragma once

#include "model/record/stage_outputs.h"
#include "model/record/supervisor.h"

namespace stagescope {

struct RepeatPlan {
    const RecordRequest& request;
    Environment environment;  // which has the hook, and names the stage as the recording's did
    Path input;
    Path scratch;
};

/// Adds the repeats to the stages, and marks the outputs that are unstable. Returns the exit code of a repeat
/// that failed, or 0.
int runRepeats(const RepeatPlan& plan, Supervisor& supervisor, std::vector<RecordedStage>& stages,
               std::optional<Outputs>& outputs, std::vector<std::string>& remarks);

}  // namespace stagescope
