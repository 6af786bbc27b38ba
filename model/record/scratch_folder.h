// The folder through which recorded processes talk to the recorder.
#pragma once

#include "model/table/files.h"

namespace stagescope {

/// A private temporary folder on this host, through which a command's processes report to their recorder.
/// QTemporaryDir cannot be used, as it cannot spell a path that is not UTF-8.
class ScratchFolder {
public:
    /// Throws Failure.
    ScratchFolder();
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
};

/// Python 3.13 cannot load an extension from a path that is not UTF-8.
bool suitsExtensions(const Path& folder);

}  // namespace stagescope
