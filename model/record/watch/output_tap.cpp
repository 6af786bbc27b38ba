#include "model/record/watch/output_tap.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

#include "model/base/problem.h"

namespace stagescope {
namespace {

// The relay's descriptors.
constexpr int source = 0, target = 1, recorder = 2, copy = 3;

/// A program whose data goes down a pipe must not fill the disk for our sake.
constexpr std::int64_t mostRecordedBytes = 256 << 20;

/// A process that the command leaves behind may print on, so this outlives the recorder if it has to.
class Relay {
public:
    explicit Relay(std::int64_t room) : room_(room) {}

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
        room_ -= std::ssize(bytes);
        if (room_ >= 0 && write(copy, bytes.data(), bytes.size()) != std::ssize(bytes)) room_ = -1;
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
        const bool isWhole = room_ >= 0;
        room_ = -1;
        close(copy);
        send(recorder, &isWhole, sizeof isWhole, MSG_NOSIGNAL);
        close(recorder);
    }

    std::int64_t room_;  // in the copy; negative once that lacks something
    std::array<char, 1U << 16U> buffer_{};
};

[[noreturn]] void becomeRelay(std::array<int, 4> descriptors, std::int64_t room) {
    std::signal(SIGPIPE, SIG_IGN);
    for (int& descriptor : descriptors) descriptor = fcntl(descriptor, F_DUPFD, copy + 1);
    for (const int place : {source, target, recorder, copy}) dup2(descriptors[place], place);
    close_range(copy + 1, ~0U, 0);  // a lock that it kept would pass for a live recording
    Relay(room).run();
}

int namelessFileIn(const Path& folder) {
    std::string name = folder / "printed-XXXXXX";
    const int file = mkostemp(name.data(), O_CLOEXEC);
    unlink(name.c_str());
    return file;
}

bool isNullDevice(const struct stat& status) {
    struct stat null{};
    return S_ISCHR(status.st_mode) && stat("/dev/null", &null) == 0 && null.st_rdev == status.st_rdev;
}

}  // namespace

bool shareDestination() {
    struct stat output{}, errors{};
    return fstat(STDOUT_FILENO, &output) == 0 && fstat(STDERR_FILENO, &errors) == 0 &&
           output.st_dev == errors.st_dev && output.st_ino == errors.st_ino && !isNullDevice(output);
}

OutputTap OutputTap::of(int stream, const Path& folder) {
    struct stat status{};
    fstat(stream, &status);
    if (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || isNullDevice(status))
        return leadingTo(stream, folder, mostRecordedBytes);
    if (!S_ISREG(status.st_mode)) return {-1, -1, -1, 0};
    const bool appends = (fcntl(stream, F_GETFL) & O_APPEND) != 0;
    const int file = open(("/proc/self/fd/" + std::to_string(stream)).c_str(), O_RDONLY | O_CLOEXEC);
    return {-1, -1, file, appends ? status.st_size : lseek(stream, 0, SEEK_CUR)};
}

OutputTap OutputTap::leadingTo(int descriptor, const Path& folder, std::int64_t mostBytes) {
    std::array<int, 2> pipe{}, sockets{};
    if (pipe2(pipe.data(), O_CLOEXEC) != 0 ||
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, sockets.data()) != 0)
        throw Failure("No pipe can be made: " + systemError());
    const int file = namelessFileIn(folder);
    // The relay is a grandchild, or it would be taken for a process that the command has left running.
    const pid_t child = fork();
    if (child == 0) {
        const pid_t relay = fork();
        if (relay != 0) _exit(relay < 0 ? 1 : 0);
        becomeRelay({pipe[0], descriptor < 0 ? open("/dev/null", O_WRONLY) : descriptor, sockets[1], file},
                    file < 0 ? -1 : mostBytes);
    }
    close(pipe[0]);
    close(sockets[1]);
    int status = 1;
    if (child < 0 || waitpid(child, &status, 0) < 0 || status != 0)
        throw Failure("No process can be started");
    return {pipe[1], sockets[0], file, 0};
}

OutputTap::~OutputTap() {
    if (!mapped_.empty()) munmap(const_cast<char*>(mapped_.data()), mapped_.size());
    for (const int descriptor : {pipe_, relay_, file_}) {
        if (descriptor >= 0) close(descriptor);
    }
}

std::optional<std::string_view> OutputTap::finish() {
    bool isWhole = relay_ < 0;
    if (relay_ >= 0 && shutdown(relay_, SHUT_WR) == 0) recv(relay_, &isWhole, sizeof isWhole, 0);
    struct stat status{};
    if (!isWhole || fstat(file_, &status) != 0 || status.st_size < offset_) return {};
    if (relay_ < 0 && status.st_size - offset_ > mostRecordedBytes) return {};
    if (status.st_size == 0) return "";
    const void* start = mmap(nullptr, status.st_size, PROT_READ, MAP_PRIVATE, file_, 0);
    if (start == MAP_FAILED) return {};
    mapped_ = {static_cast<const char*>(start), static_cast<std::size_t>(status.st_size)};
    return mapped_.substr(offset_);
}

}  // namespace stagescope
