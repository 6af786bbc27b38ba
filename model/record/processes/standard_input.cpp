#include "model/record/processes/standard_input.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace stagescope {
namespace {

bool hasDataWaiting() {
    int bytes = 0;
    return ioctl(STDIN_FILENO, FIONREAD, &bytes) == 0 && bytes > 0;
}

bool hasWriterGone() {
    pollfd input{STDIN_FILENO, POLLRDHUP};
    return poll(&input, 1, 0) > 0;
}

}  // namespace

StandardInput::StandardInput() {
    struct stat status{};
    if (fstat(STDIN_FILENO, &status) != 0) return;
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)) {
        hasPipedData_ = hasDataWaiting();
        isOpenPipe_ = !hasWriterGone();
    } else if (S_ISREG(status.st_mode) && status.st_size > 0) {
        std::error_code error;
        file_ = std::filesystem::read_symlink("/proc/self/fd/0", error);
        hasPipedData_ = error || status.st_nlink == 0;  // as a shell's here-document is
    }
}

std::optional<Path> StandardInput::sourceToRepeat() const {
    // A pipe that stays open and empty, as a CI job's does, gave nothing. One whose writer has ended may
    // have.
    if (hasPipedData_ || (isOpenPipe_ && (hasWriterGone() || hasDataWaiting()))) return {};
    return file_;
}

Failure pipedInputOf(const std::string& what) {
    return Failure(what +
                   " cannot be repeated, as its input comes through a pipe. Record it with the pipe inside "
                   "the command, as in: -- sh -c 'cat data | python stage.py'");
}

}  // namespace stagescope
