// Makes a Run from paths, by handing each file to its importer.
#pragma once

#include "model/base/progress.h"
#include "model/run/importer.h"

namespace stagescope {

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
