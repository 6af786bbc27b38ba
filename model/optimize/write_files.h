// Changes to the user's files, which are shown as one diff and written together.
#pragma once

#include <optional>

#include "model/table/files.h"

namespace stagescope::optimize {

struct FileChange {
    Path path;
    std::optional<std::string> before;  // none for a new file
    std::string after;
};

/// Unified, with paths relative to `base`.
std::string diffOf(const std::vector<FileChange>& changes, const Path& base);

/// Changes all the files or none. They are written in place, so each keeps its owner, links and attributes.
/// Throws Failure if one cannot be written or has been edited since it was read.
void writeFiles(const std::vector<FileChange>& changes);

/// Takes back what writeFiles() did, on the same terms.
void undoFiles(const std::vector<FileChange>& changes);

}  // namespace stagescope::optimize
