#pragma once

#include "model/run/run.h"

namespace stagescope {

/// Sets the caveats of a run that has its parts and recordings, and adds a warning for each.
void noteStageStatus(Run& run);

}  // namespace stagescope
