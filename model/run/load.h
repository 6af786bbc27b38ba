#pragma once

#include "model/base/progress.h"
#include "model/run/run.h"

namespace stagescope {

/// Reads files and folders in parallel. A damaged file adds no figures and becomes one of the run's problems.
/// Throws Failure if there is nothing to show, and Cancelled.
RunPtr loadRun(const std::vector<Path>& paths, Progress& progress);

}  // namespace stagescope
