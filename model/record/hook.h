// Puts the recorder's hook on a command's PYTHONPATH.
#pragma once

#include "model/record/processes/supervisor.h"
#include "model/record/record_request.h"

namespace stagescope {

/// Valid UTF-8 that Python does not break into lines, spelled as a profile will hold it.
std::string storedStage(const RecordRequest& request);

/// With nothing turned on. The recorder has been unpacked into `recorder`.
Environment hookEnvironment(const RecordRequest& request, const Path& recorder, const Path& scratch);

}  // namespace stagescope
