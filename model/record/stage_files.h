// Finds the files that replacing a stage must remove.
#pragma once

#include "model/run/manifest.h"

namespace stagescope {

/// The files of a run folder that make up one stage.
struct StageFiles {
    std::vector<Path> files;
    bool hasProfiles = false;
    Path shared;  // one that holds other stages too, if there is any

    static StageFiles find(const Path& folder, const Manifest& manifest, const std::string& stage);
};

}  // namespace stagescope
