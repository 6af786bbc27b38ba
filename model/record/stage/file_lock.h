// The lock by which recorders that share a folder take turns.
#pragma once

#include "model/table/files.h"

namespace stagescope {

/// An exclusive lock on a file or folder that exists. The kernel drops it if this process dies.
class FileLock {
public:
    /// Waits for its turn. Throws Failure.
    explicit FileLock(const Path& path);
    FileLock(const FileLock&) = delete;
    FileLock& operator=(const FileLock&) = delete;
    ~FileLock();

    /// False only if it is certain that nobody holds the lock.
    static bool mayBeHeld(const Path& path);

private:
    int descriptor_;
};

}  // namespace stagescope
