// Remembers which runs were opened.
#pragma once

#include <QString>

#include "model/table/files.h"

namespace stagescope {

/// Each run is the paths it was opened with, newest first.
std::vector<std::vector<Path>> recentRuns();
void rememberRun(const std::vector<Path>& paths);
QString describeRun(const std::vector<Path>& paths);

}  // namespace stagescope
