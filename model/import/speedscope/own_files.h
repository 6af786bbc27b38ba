// Tells the user's files from those of libraries, where a sampler gave only the ends of their paths.
#pragma once

#include <filesystem>

#include "model/import/speedscope/frames.h"

namespace stagescope::speedscope {

/// Looks for the script below the folder of `stacks`, and below the working folder. A file that is not there
/// with it is then marked as a library's. Returns false if that was needed and the script was not found.
bool markLibraries(std::vector<FileFrame>& frames, const std::filesystem::path& stacks);

}  // namespace stagescope::speedscope
