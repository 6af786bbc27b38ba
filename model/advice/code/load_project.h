#pragma once

#include "model/advice/code/project.h"
#include "model/base/problem.h"
#include "model/base/progress.h"

namespace stagescope::advice {

struct LoadedProject {
    Project project;
    std::size_t targets = 0;  // the first modules are those that were asked for
    std::vector<Problem> unreadable;
};

/// Parses the files, and the Python files of the folders. With `withNeighbours` it adds the rest of their
/// package or folder, to be looked into but not changed. Throws Failure if a file that was named cannot be
/// used.
LoadedProject loadProject(const std::vector<Path>& paths, bool withNeighbours, Progress& progress);

}  // namespace stagescope::advice
