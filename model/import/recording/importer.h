// The importer of what our own recorder writes beside Daffodil's profiles.
#pragma once

#include "model/run/importer.h"

namespace stagescope::recording {

const Importer& importer();

/// As the recorder names the file of one process.
bool hasRecordingName(const Path& file);

/// all.recordings.json for all.md.
Path combinedFileBeside(const Path& profile);

}  // namespace stagescope::recording
