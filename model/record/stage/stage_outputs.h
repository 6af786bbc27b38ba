// Labels each input and output of a command with one of its stages.
#pragma once

#include "model/record/stage/recorded_stages.h"
#include "model/record/watch/watch.h"

namespace stagescope {

/// A file goes to the stage that touched it. One that a shell or the like wrote goes to the stage that was
/// running then, and anything else to the last stage. The execution's labels are set to match.
void shareOut(Execution& execution, std::vector<RecordedStage>& stages);

}  // namespace stagescope
