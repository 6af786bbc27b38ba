// Marks the stages that failed or are unfinished, from what the manifests say.
#pragma once

#include "model/run/run.h"

namespace stagescope {

/// Completes the caveats of a run that has its figures, recordings and other problems, and adds a warning for
/// each. A manifest speaks of its whole folder, so a stage with no figures matters only if `wholeFolder` was
/// opened.
void noteStageStatus(Run& run, bool wholeFolder);

}  // namespace stagescope
