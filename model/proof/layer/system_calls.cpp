#include "model/proof/layer/system_calls.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/statfs.h>
#include <sys/syscall.h>
#include <unistd.h>
#include <utime.h>

#include <climits>
#include <cstring>

namespace stagescope {
namespace {

using Name = FileServer::Name;

constexpr int fchmodat2 = 452;  // on every processor, but not in older headers

/// The path in this argument.
Name path(const Call& call, int place, bool followsLast = true) {
    if (call[place] == 0) throw Call::Unreadable{EFAULT};
    return {AT_FDCWD, call[place], followsLast};
}

/// The descriptor in this argument, and the path in the next.
Name pathAt(const Call& call, int place, int flags = 0) {
    const bool isOfDescriptor =
        call[place + 1] == 0 || ((flags & AT_EMPTY_PATH) != 0 && call.text(call[place + 1]).empty());
    if (isOfDescriptor) return {call.integer(place), 0};
    return {call.integer(place), call[place + 1], (flags & AT_SYMLINK_NOFOLLOW) == 0};
}

Name descriptor(const Call& call) {
    return {call.integer(0), 0};
}

template <typename Value>
Value valueAt(const Call& call, std::uint64_t address) {
    Value value{};
    std::memcpy(&value, call.bytes(address, sizeof value).data(), sizeof value);
    return value;
}

/// Passes on the result of a call that filled `size` bytes.
long delivered(long result, const Call& call, std::uint64_t address, const void* data, std::size_t size) {
    if (result >= 0) errno = call.write(address, data, size);
    return errno == 0 ? result : -1;
}

void status(const Call& call, FileServer& files, Name name, std::uint64_t buffer, int flags = 0) {
    const auto action = [&](const char* place) {
        struct stat result{};
        return delivered(lstat(place, &result), call, buffer, &result, sizeof result);
    };
    files.look(call, name, action, (flags & AT_NO_AUTOMOUNT) == 0);
}

void extendedStatus(const Call& call, Servers to) {
    to.files.look(call, pathAt(call, 0, call.integer(2)), [&](const char* place) {
        struct statx result{};
        const int outcome = statx(AT_FDCWD, place, call.integer(2) | AT_SYMLINK_NOFOLLOW, call[3], &result);
        return delivered(outcome, call, call[4], &result, sizeof result);
    });
}

void fileSystemStatus(const Call& call, Servers to) {
    to.files.look(call, path(call, 0), [&](const char* place) {
        struct statfs result{};
        return delivered(statfs(place, &result), call, call[1], &result, sizeof result);
    });
}

void access(const Call& call, FileServer& files, Name name, int mode, int flags = 0) {
    files.look(call, name, [&](const char* place) { return faccessat(AT_FDCWD, place, mode, flags); });
}

void readLink(const Call& call, FileServer& files, Name name, std::uint64_t buffer, std::size_t room) {
    files.look(call, name, [&](const char* place) {
        std::array<char, PATH_MAX> target{};
        const ssize_t size = readlink(place, target.data(), std::min(room, target.size()));
        return delivered(size, call, buffer, target.data(), size);
    });
}

/// The layer is a file system that has none.
void readAttributes(const Call& call, Servers to) {
    const bool followsLast = call.number() == SYS_getxattr || call.number() == SYS_listxattr;
    to.files.look(call, path(call, 0, followsLast), [](const char*) {
        errno = ENOTSUP;
        return -1;
    });
}

/// The user is in this argument, and the group in the next.
void changeOwner(const Call& call, FileServer& files, Name name, int user) {
    files.adjust(
        call, name, [&](const char* place) { return lchown(place, call[user], call[user + 1]); }, "owner",
        fmt::format("{}:{}", call.integer(user), call.integer(user + 1)));
}

timespec asTimespec(timespec time) {
    return time;
}

[[maybe_unused]] timespec asTimespec(timeval time) {
    return {time.tv_sec, time.tv_usec * 1000};
}

[[maybe_unused]] timespec asTimespec(time_t time) {
    return {time, 0};
}

template <typename Time>
void changeTimes(const Call& call, FileServer& files, Name name, std::uint64_t address) {
    std::array<timespec, 2> times{{{0, UTIME_NOW}, {0, UTIME_NOW}}};
    if (address != 0) {
        const auto given = valueAt<std::array<Time, 2>>(call, address);
        times = {asTimespec(given[0]), asTimespec(given[1])};
    }
    // A job may reckon it from the clock, so only the day counts.
    constexpr time_t secondsOfDay = 86'400;
    const time_t modified = times[1].tv_nsec == UTIME_NOW ? time(nullptr) : times[1].tv_sec;
    files.adjust(
        call, name,
        [&](const char* place) { return utimensat(AT_FDCWD, place, times.data(), AT_SYMLINK_NOFOLLOW); },
        "time", fmt::format("day {} since 1970", modified / secondsOfDay));
}

std::string socketAddress(const Call& call, std::uint64_t address, socklen_t size) {
    return address == 0 ? "" : call.bytes(address, std::min<std::size_t>(size, sizeof(sockaddr_storage)));
}

void sendMessages(const Call& call, Servers to) {
    const unsigned count = call.number() == SYS_sendmsg ? 1 : std::min<unsigned>(call[2], IOV_MAX);
    std::vector<std::string> addresses;
    for (unsigned i = 0; i < count; ++i) {
        const auto message = valueAt<msghdr>(call, call[1] + i * sizeof(mmsghdr));
        addresses.push_back(
            socketAddress(call, reinterpret_cast<std::uint64_t>(message.msg_name), message.msg_namelen));
    }
    to.network.send(call, addresses);
}

int linkFlags(int flags) {
    return (flags & AT_EMPTY_PATH) | ((flags & AT_SYMLINK_FOLLOW) != 0 ? 0 : AT_SYMLINK_NOFOLLOW);
}

}  // namespace

const std::map<int, CallHandler>& callHandlers() {
    // `c` is the call, whose arguments are as in section 2 of the manual.
#define HANDLE(...) [](const Call& c, Servers to) { __VA_ARGS__; }
    // clang-format off
    static const std::map<int, CallHandler> handlers = {
        {SYS_openat,     HANDLE(to.files.open(c, pathAt(c, 0), c.integer(2), c[3]))},
        {SYS_newfstatat, HANDLE(status(c, to.files, pathAt(c, 0, c.integer(3)), c[2], c.integer(3)))},
        {SYS_statx,      extendedStatus},
        {SYS_statfs,     fileSystemStatus},
        {SYS_faccessat,  HANDLE(access(c, to.files, pathAt(c, 0), c.integer(2)))},
        {SYS_faccessat2, HANDLE(access(c, to.files, pathAt(c, 0, c.integer(3)), c.integer(2), c.integer(3)))},
        {SYS_readlinkat, HANDLE(readLink(c, to.files, pathAt(c, 0, AT_SYMLINK_NOFOLLOW), c[2], c[3]))},
        {SYS_getxattr,   readAttributes},
        {SYS_lgetxattr,  readAttributes},
        {SYS_listxattr,  readAttributes},
        {SYS_llistxattr, readAttributes},
        {SYS_fchmod,     HANDLE(to.files.changeMode(c, descriptor(c), c[1]))},
        {SYS_fchmodat,   HANDLE(to.files.changeMode(c, pathAt(c, 0), c[2]))},
        {fchmodat2,      HANDLE(to.files.changeMode(c, pathAt(c, 0, c.integer(3)), c[2]))},
        {SYS_fchown,     HANDLE(changeOwner(c, to.files, descriptor(c), 1))},
        {SYS_fchownat,   HANDLE(changeOwner(c, to.files, pathAt(c, 0, c.integer(4)), 2))},
        {SYS_utimensat,  HANDLE(changeTimes<timespec>(c, to.files, pathAt(c, 0, c.integer(3)), c[2]))},
        {SYS_truncate,   HANDLE(to.files.truncate(c, path(c, 0), static_cast<off_t>(c[1])))},
        {SYS_mkdirat,    HANDLE(to.files.make(c, pathAt(c, 0), S_IFDIR | (c[2] & ~S_IFMT)))},
        {SYS_mknodat,    HANDLE(to.files.make(c, pathAt(c, 0), c[2]))},
        {SYS_linkat,     HANDLE(to.files.makeLink(c, pathAt(c, 0, linkFlags(c.integer(4))), pathAt(c, 2)))},
        {SYS_symlinkat,  HANDLE(to.files.makeSymbolicLink(c, c.text(c[0]), pathAt(c, 1)))},
        {SYS_unlinkat,   HANDLE(to.files.remove(c, pathAt(c, 0), (c[2] & AT_REMOVEDIR) != 0))},
        {SYS_renameat,   HANDLE(to.files.move(c, pathAt(c, 0), pathAt(c, 2), 0))},
        {SYS_renameat2,  HANDLE(to.files.move(c, pathAt(c, 0), pathAt(c, 2), c[4]))},
        {SYS_getdents64, HANDLE(to.files.list(c, c.integer(0), c[1], static_cast<unsigned>(c[2])))},
        {SYS_lseek,      HANDLE(to.files.rewind(c, c.integer(0)))},
        {SYS_getcwd,     HANDLE(to.files.tellFolder(c, c[0], c[1]))},
        {SYS_chdir,      HANDLE(to.files.enter(c, path(c, 0)))},
        {SYS_execve,     HANDLE(to.files.run(c, path(c, 0)))},
        {SYS_execveat,   HANDLE(to.files.run(c, pathAt(c, 0)))},
        {SYS_bind,       HANDLE(to.network.serve(c, socketAddress(c, c[1], c[2])))},
        {SYS_listen,     HANDLE(to.network.serve(c, ""))},
        {SYS_connect,    HANDLE(to.network.connect(c, socketAddress(c, c[1], c[2])))},
        {SYS_sendto,     HANDLE(to.network.send(c, {socketAddress(c, c[4], c[5])}))},
        {SYS_sendmsg,    sendMessages},
        {SYS_sendmmsg,   sendMessages},
#ifdef SYS_open  // the older forms, which newer processors lack
        {SYS_open,       HANDLE(to.files.open(c, path(c, 0), c.integer(1), c[2]))},
        {SYS_creat,      HANDLE(to.files.open(c, path(c, 0), O_WRONLY | O_CREAT | O_TRUNC, c[1]))},
        {SYS_stat,       HANDLE(status(c, to.files, path(c, 0), c[1]))},
        {SYS_lstat,      HANDLE(status(c, to.files, path(c, 0, false), c[1]))},
        {SYS_access,     HANDLE(access(c, to.files, path(c, 0), c.integer(1)))},
        {SYS_readlink,   HANDLE(readLink(c, to.files, path(c, 0, false), c[1], c[2]))},
        {SYS_chmod,      HANDLE(to.files.changeMode(c, path(c, 0), c[1]))},
        {SYS_chown,      HANDLE(changeOwner(c, to.files, path(c, 0), 1))},
        {SYS_lchown,     HANDLE(changeOwner(c, to.files, path(c, 0, false), 1))},
        {SYS_utime,      HANDLE(changeTimes<time_t>(c, to.files, path(c, 0), c[1]))},
        {SYS_utimes,     HANDLE(changeTimes<timeval>(c, to.files, path(c, 0), c[1]))},
        {SYS_futimesat,  HANDLE(changeTimes<timeval>(c, to.files, pathAt(c, 0), c[2]))},
        {SYS_mkdir,      HANDLE(to.files.make(c, path(c, 0), S_IFDIR | (c[1] & ~S_IFMT)))},
        {SYS_mknod,      HANDLE(to.files.make(c, path(c, 0), c[1]))},
        {SYS_link,       HANDLE(to.files.makeLink(c, path(c, 0, false), path(c, 1)))},
        {SYS_symlink,    HANDLE(to.files.makeSymbolicLink(c, c.text(c[0]), path(c, 1)))},
        {SYS_unlink,     HANDLE(to.files.remove(c, path(c, 0), false))},
        {SYS_rmdir,      HANDLE(to.files.remove(c, path(c, 0), true))},
        {SYS_rename,     HANDLE(to.files.move(c, path(c, 0), path(c, 1), 0))},
#endif
    };
    // clang-format on
#undef HANDLE
    return handlers;
}

}  // namespace stagescope
