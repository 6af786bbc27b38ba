#include "model/record/stage/file_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "model/base/problem.h"

namespace stagescope {

// NFS locks a file only if it is open for writing, which a folder cannot be.
FileLock::FileLock(const Path& path)
    : descriptor_(open(path.c_str(), (std::filesystem::is_directory(path) ? O_RDONLY : O_RDWR) | O_CLOEXEC)) {
    if (descriptor_ >= 0 && flock(descriptor_, LOCK_EX) == 0) return;
    const std::string cause = systemError();
    if (descriptor_ >= 0) close(descriptor_);
    throw Failure(path, "cannot be locked: " + cause);
}

FileLock::~FileLock() {
    close(descriptor_);
}

bool FileLock::mayBeHeld(const Path& path) {
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) return errno != ENOENT;
    const bool isFree = flock(descriptor, LOCK_SH | LOCK_NB) == 0;
    close(descriptor);
    return !isFree;
}

}  // namespace stagescope
