// Finds the files that replacing a stage must remove.
#pragma once

#include "model/run/manifest/manifest.h"

namespace stagescope {

bool hasProfileOrRecordingName(const Path& file);

/// The same, or that of a trace.
bool isRunFile(const Path& file);

/// They are read from such a file's rows, never from its name. A damaged file has none.
std::set<std::string> stagesIn(const Path& file);

/// The files of a run folder that make up some stages.
struct StageFiles {
    std::vector<Path> files;
    bool hasProfiles = false;
    Path shared;  // one that holds other stages too, if there is any

    static StageFiles find(const Path& folder, const Manifest& manifest, const std::set<std::string>& stages);
};

}  // namespace stagescope
