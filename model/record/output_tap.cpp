#include "model/record/output_tap.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <sstream>
#include <utility>

#include "model/base/problem.h"
#include "model/record/digest.h"

namespace stagescope {
namespace {

// The relay's descriptors.
constexpr int source = 0, target = 1, recorder = 2;

/// A process that the command leaves behind may print on, so this outlives the recorder if it has to.
class Relay {
public:
    [[noreturn]] void run() {
        std::array<pollfd, 3> watched{{{source, POLLIN}, {target, 0}, {recorder, POLLIN}}};
        while (poll(watched.data(), watched.size(), -1) > 0 || errno == EINTR) {
            if (watched[recorder].revents != 0) {
                report();
                watched[recorder].fd = -1;
            } else if (watched[target].revents != 0 || (watched[source].revents != 0 && passOn() <= 0)) {
                break;  // the reader has gone, and the command must find its pipe broken too
            }
        }
        _exit(0);
    }

private:
    ssize_t passOn() {
        const ssize_t size = read(source, buffer_.data(), buffer_.size());
        std::string_view bytes(buffer_.data(), std::max<ssize_t>(size, 0));
        digest_.add(bytes);
        while (!bytes.empty()) {
            pollfd room{target, POLLOUT};
            poll(&room, 1, -1);
            const ssize_t written = write(target, bytes.data(), bytes.size());
            if (written < 0 && errno != EAGAIN && errno != EINTR) _exit(0);
            bytes.remove_prefix(std::max<ssize_t>(written, 0));
        }
        return size;
    }

    void report() {
        int waiting = 0;
        ioctl(source, FIONREAD, &waiting);
        for (ssize_t size = 1; waiting > 0 && size > 0; waiting -= static_cast<int>(size)) size = passOn();
        const OutputNote note = std::exchange(digest_, {}).finish();
        const std::string line = std::to_string(note.bytes) + " " + note.sha256;
        send(recorder, line.data(), line.size(), MSG_NOSIGNAL);
        close(recorder);
    }

    Digest digest_;
    std::array<char, 1U << 16U> buffer_{};
};

[[noreturn]] void becomeRelay(std::array<int, 3> descriptors) try {
    std::signal(SIGPIPE, SIG_IGN);
    for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, 3);
    for (const int place : {source, target, recorder}) dup2(descriptors.at(place), place);
    close_range(3, ~0U, 0);  // a lock that it kept would pass for a live recording
    Relay().run();
} catch (const std::exception&) {
    _exit(1);
}

}  // namespace

OutputTap OutputTap::ofOurOwn() {
    struct stat output{}, errors{};
    if (fstat(STDOUT_FILENO, &output) != 0) return {-1, -1, {}};
    if (fstat(STDERR_FILENO, &errors) == 0 && output.st_dev == errors.st_dev &&
        output.st_ino == errors.st_ino)
        return {-1, -1, {}};
    if (S_ISFIFO(output.st_mode)) return leadingTo(STDOUT_FILENO);
    if (!S_ISREG(output.st_mode)) return {-1, -1, {}};
    const bool appends = (fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND) != 0;
    return {-1, -1, appends ? output.st_size : lseek(STDOUT_FILENO, 0, SEEK_CUR)};
}

OutputTap OutputTap::leadingTo(int descriptor) {
    std::array<int, 2> pipe{}, sockets{};
    if (pipe2(pipe.data(), O_CLOEXEC) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets.data()) != 0)
        throw Failure("No pipe can be made: " + systemError());
    // The relay is a grandchild, or it would be taken for a process that the command has left running.
    const pid_t child = fork();
    if (child == 0) {
        const pid_t relay = fork();
        if (relay != 0) _exit(relay < 0 ? 1 : 0);
        becomeRelay({pipe[0], descriptor < 0 ? open("/dev/null", O_WRONLY) : descriptor, sockets[1]});
    }
    close(pipe[0]);
    close(sockets[1]);
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        throw Failure("No process can be started");
    return {pipe[1], sockets[0], {}};
}

OutputTap::~OutputTap() {
    if (pipe_ >= 0) close(pipe_);
    if (relay_ >= 0) close(relay_);
}

std::optional<OutputNote> OutputTap::finish() {
    OutputNote note;
    if (offset_) {
        try {
            note = Digest::ofFile("/proc/self/fd/1", *offset_);
        } catch (const Failure&) {
            return {};  // we may write to it and not read it
        }
    } else {
        std::string line(128, ' ');
        if (relay_ < 0 || shutdown(relay_, SHUT_WR) != 0 || recv(relay_, line.data(), line.size(), 0) <= 0)
            return {};
        std::istringstream(line) >> note.bytes >> note.sha256;
    }
    note.file = OutputNote::standardOutput;
    return note;
}

}  // namespace stagescope
