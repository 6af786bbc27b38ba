// Writes rewritten files, all of them or none.
#pragma once

#include <optional>

#include "model/table/files.h"

namespace stagescope::optimize {

struct FileChange {
    Path path;
    std::optional<std::string> before;  // none for a new file
    std::string after;
};

/// Changes all the files or none. They are written in place, so each keeps its owner, links and attributes.
/// Throws Failure if one cannot be written or has been edited since it was read.
void writeFiles(const std::vector<FileChange>& changes);

}  // namespace stagescope::optimize
