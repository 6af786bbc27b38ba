// What can be learnt of a command's processes from outside.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>

#include "model/table/files.h"

namespace stagescope {

Path folderOfProcess(pid_t process);

/// Empty for a process that has ended, or is another user's.
std::vector<std::string> wordsIn(const Path& file, char separator);

std::chrono::nanoseconds timeOn(clockid_t clock);

/// The stage that a recorded Python is in now. `scratch` is that of its recording.
std::optional<std::string> stageAnnouncedBy(pid_t process, const Path& scratch);

}  // namespace stagescope
