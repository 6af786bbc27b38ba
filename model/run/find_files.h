#pragma once

#include "model/table/files.h"

namespace stagescope {

/// The files that the paths stand for, each once, a folder's in the order of their names. Throws Failure for
/// a path that is missing or a folder that holds nothing to read.
std::vector<Path> findRunFiles(const std::vector<Path>& paths);

}  // namespace stagescope
