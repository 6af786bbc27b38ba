#pragma once

#include "model/base/progress.h"
#include "model/run/run.h"

namespace stagescope {

/// How long an incomplete file of a watched run must stay unchanged before it counts as damaged.
inline constexpr std::chrono::seconds settlingTime{2};

/// Reads files and folders in parallel. A damaged file adds no figures and becomes one of the run's problems;
/// if the run is `watched`, it is only pending while it may still be being written.
/// Throws Failure if there is nothing to show, and Cancelled.
RunPtr loadRun(const std::vector<Path>& paths, Progress& progress, bool watched = false);

/// The run as its files are now, reading only those that changed; `run` itself if none did.
RunPtr reloadRun(const RunPtr& run, Progress& progress);

}  // namespace stagescope
