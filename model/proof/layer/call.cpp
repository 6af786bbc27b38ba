#include "model/proof/layer/call.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <climits>
#include <filesystem>
#include <fstream>

namespace stagescope {
namespace {

iovec remote(std::uint64_t address, std::size_t size) {
    return {reinterpret_cast<void*>(address), size};  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace

std::string Call::bytes(std::uint64_t address, std::size_t size) const {
    std::string data(size, '\0');
    const iovec ours{data.data(), size};
    const iovec theirs = remote(address, size);
    const ssize_t got = process_vm_readv(thread(), &ours, 1, &theirs, 1, 0);
    if (got != std::ssize(data)) throw Unreadable{got < 0 ? errno : EFAULT};
    return data;
}

std::string Call::text(std::uint64_t address) const {
    constexpr std::size_t step = 256;  // which divides a page, so no read goes on into one that is not mapped
    std::string result;
    while (result.size() < PATH_MAX) {
        const std::uint64_t next = address + result.size();
        const std::string piece = bytes(next, step - next % step);
        result += piece.substr(0, piece.find('\0'));
        if (piece.find('\0') != std::string::npos) return result;
    }
    throw Unreadable{ENAMETOOLONG};
}

int Call::write(std::uint64_t address, const void* data, std::size_t size) const {
    const iovec ours{const_cast<void*>(data), size};
    const iovec theirs = remote(address, size);
    return process_vm_writev(thread(), &ours, 1, &theirs, 1, 0) == static_cast<ssize_t>(size) ? 0 : EFAULT;
}

std::string Call::placeOf(int descriptor) const {
    std::error_code none;
    return std::filesystem::read_symlink(descriptor == AT_FDCWD
                                             ? fmt::format("/proc/{}/cwd", thread())
                                             : fmt::format("/proc/{}/fd/{}", thread(), descriptor),
                                         none);
}

long Call::figure(const std::string& file, const std::string& label, int base) const {
    std::ifstream lines(fmt::format("/proc/{}/{}", thread(), file));
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(label)) return std::strtol(line.c_str() + label.size(), nullptr, base);
    }
    return 0;
}

std::string Call::programName() const {
    std::string name;
    std::getline(std::ifstream(fmt::format("/proc/{}/comm", thread())), name);
    return name;
}

void Call::proceed() const {
    seccomp_notif_resp response{.id = notice_.id, .flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE};
    ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

void Call::answer(int error, std::int64_t value) const {
    seccomp_notif_resp response{.id = notice_.id, .val = error == 0 ? value : 0, .error = -error};
    ioctl(listener_, SECCOMP_IOCTL_NOTIF_SEND, &response);
}

int Call::answerWithFile(int descriptor, bool closesOnExec) const {
    if (descriptor < 0) {
        answer(errno);
        return -1;
    }
    seccomp_notif_addfd request{.id = notice_.id,
                                .flags = SECCOMP_ADDFD_FLAG_SEND,
                                .srcfd = static_cast<std::uint32_t>(descriptor),
                                .newfd_flags = closesOnExec ? static_cast<std::uint32_t>(O_CLOEXEC) : 0U};
    const int theirs = ioctl(listener_, SECCOMP_IOCTL_NOTIF_ADDFD, &request);
    if (theirs < 0) answer(errno);
    close(descriptor);
    return theirs;
}

}  // namespace stagescope
