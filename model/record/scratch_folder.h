// The folder through which recorded processes talk to the recorder.
#pragma once

#include "model/table/files.h"

namespace stagescope {

/// A private temporary folder on this host, through which a command's processes report to their recorder.
/// QTemporaryDir cannot be used, as it cannot spell a path that is not UTF-8.
class ScratchFolder {
public:
    /// In `usualParent`, unless TMPDIR names another. Throws Failure.
    explicit ScratchFolder(const Path& usualParent = "/tmp", bool ignoresTmpdir = false);
    ScratchFolder(const ScratchFolder&) = delete;
    ScratchFolder& operator=(const ScratchFolder&) = delete;
    ~ScratchFolder();

    [[nodiscard]] const Path& path() const { return path_; }

private:
    Path path_;
};

/// One for copies of the user's data. A process of its own deletes it, even if this one is killed.
class SelfClearingFolder : public ScratchFolder {
public:
    /// It is on a disk, where /tmp may be in memory. Throws Failure.
    SelfClearingFolder();
    SelfClearingFolder(const SelfClearingFolder&) = delete;
    SelfClearingFolder& operator=(const SelfClearingFolder&) = delete;
    ~SelfClearingFolder();

private:
    int sweeper_ = -1;  // a socket to that process, which waits for its end
};

/// Python 3.13 cannot load an extension from a path that is not UTF-8.
bool suitsExtensions(const Path& folder);

}  // namespace stagescope
