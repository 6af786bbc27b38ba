#include "model/record/standard_input.h"

#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

namespace stagescope {
namespace {

int eventsOfInput() {
    pollfd input{STDIN_FILENO, POLLIN};
    poll(&input, 1, 0);
    return input.revents;
}

}  // namespace

StandardInput::StandardInput() {
    struct stat status{};
    if (fstat(STDIN_FILENO, &status) != 0) return;
    if (S_ISFIFO(status.st_mode)) {
        const int events = eventsOfInput();
        hasPipedData_ = (events & POLLIN) != 0;
        isOpenPipe_ = (events & POLLHUP) == 0;
    } else if (S_ISREG(status.st_mode) && status.st_size > 0) {
        std::error_code error;
        file_ = std::filesystem::read_symlink("/proc/self/fd/0", error);
        hasPipedData_ = error || status.st_nlink == 0;  // as a shell's here-document is
    }
}

std::optional<Path> StandardInput::sourceToRepeat() const {
    // A pipe that stays open and empty, as a CI job's does, gave nothing. One whose writer has ended may
    // have.
    if (hasPipedData_ || (isOpenPipe_ && eventsOfInput() != 0)) return {};
    return file_;
}

}  // namespace stagescope
