// Keeps apart the files of one name that different stages ran, such as alpha/main.py and beta/main.py.
#pragma once

#include "model/run/manifest/manifest.h"

namespace stagescope {

/// By stage and module.
using ModuleRenames = std::map<std::pair<std::string, std::string>, std::string>;

/// Gives each such module as many of its folders as it takes, in the recordings too.
ModuleRenames renameNamesakes(std::vector<StageEntry>& recordings);

}  // namespace stagescope
