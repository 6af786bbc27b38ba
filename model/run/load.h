#pragma once

#include "model/base/progress.h"
#include "model/run/run.h"

namespace stagescope {

/// How long an incomplete file of a watched run must stay unchanged before it counts as damaged.
inline constexpr std::chrono::seconds settlingTime{2};

struct LoadOptions {
    bool recursive = false;  // subfolders are part of the run
    bool watched = false;    // a file that looks damaged is only pending while it may still be being written
};

/// Reads files, folders and archives in parallel. A damaged file adds no figures and becomes one of the run's
/// problems. Throws Failure if there is nothing to show, and Cancelled.
RunPtr loadRun(const std::vector<Path>& paths, Progress& progress, const LoadOptions& options = {});

/// The run as its files are now, reading only those that changed; `run` itself if none did.
RunPtr reloadRun(const RunPtr& run, Progress& progress);

}  // namespace stagescope
