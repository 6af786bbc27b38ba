// The numbered folders into which the window records: profile_run, profile_run_2 and so on.
#pragma once

#include "model/table/files.h"

namespace stagescope {

/// One that is not there yet.
Path nextRunFolder(const Path& workingFolder);

/// The last that has figures, from stages that all succeeded; empty if there is none.
Path lastSoundRunFolder(const Path& workingFolder);

}  // namespace stagescope
