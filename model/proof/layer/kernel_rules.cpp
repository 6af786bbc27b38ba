#include "model/proof/layer/kernel_rules.h"

#include <fcntl.h>
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <thread>

#include "model/proof/layer/system_calls.h"

namespace stagescope {
namespace {

// Debian 12's headers end at Landlock's second version.
constexpr std::uint64_t truncating = 1U << 14U;        // from version 3
constexpr std::uint64_t signalsStayInside = 1U << 1U;  // from version 6

struct Ruleset {
    std::uint64_t files, network, scope;
};

constexpr std::uint64_t changing =
    LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_REMOVE_DIR | LANDLOCK_ACCESS_FS_REMOVE_FILE |
    LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_DIR | LANDLOCK_ACCESS_FS_MAKE_REG |
    LANDLOCK_ACCESS_FS_MAKE_SOCK | LANDLOCK_ACCESS_FS_MAKE_FIFO | LANDLOCK_ACCESS_FS_MAKE_BLOCK |
    LANDLOCK_ACCESS_FS_MAKE_SYM | LANDLOCK_ACCESS_FS_REFER;

void allow(int ruleset, const std::string& path, std::uint64_t access) {
    const landlock_path_beneath_attr rule{access, open(path.c_str(), O_PATH | O_CLOEXEC)};
    if (rule.parent_fd < 0) return;
    syscall(SYS_landlock_add_rule, ruleset, LANDLOCK_RULE_PATH_BENEATH, &rule, 0);
    close(rule.parent_fd);
}

#if defined(__x86_64__)
constexpr std::uint32_t processor = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr std::uint32_t processor = AUDIT_ARCH_AARCH64;
#else
constexpr std::uint32_t processor = 0;  // no call would be allowed, so nothing can be rehearsed
#endif

/// A seccomp program. Each rule ends in a decision for its own call, and is skipped for any other.
class Filter {
public:
    using Steps = std::vector<sock_filter>;

    Filter() {
        append({load(offsetof(seccomp_data, arch)), skipIf(BPF_JEQ, processor, 1, 0), fail(ENOSYS),
                load(offsetof(seccomp_data, nr))});
    }

    void add(int number, const Steps& decision) {
        steps_.push_back(skipIf(BPF_JEQ, number, 0, decision.size()));
        append(decision);
    }

    void append(const Steps& more) { steps_.insert(steps_.end(), more.begin(), more.end()); }

    [[nodiscard]] sock_fprog program() { return {static_cast<unsigned short>(steps_.size()), steps_.data()}; }

    static sock_filter load(std::uint32_t offset) { return BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offset); }

    /// Its lower half, or its upper.
    static sock_filter argument(int place, bool isUpper = false) {
        return load(offsetof(seccomp_data, args) + place * sizeof(std::uint64_t) + (isUpper ? 4 : 0));
    }

    static sock_filter skipIf(std::uint16_t test, std::uint32_t value, std::uint8_t ifSo,
                              std::uint8_t ifNot) {
        return {static_cast<std::uint16_t>(BPF_JMP | test | BPF_K), ifSo, ifNot, value};
    }

    static sock_filter fail(std::uint32_t error) {
        return BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | error);
    }
    static constexpr sock_filter ask = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF);
    static constexpr sock_filter pass = BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);

private:
    Steps steps_;
};

/// Some calls are frequent in forms that do not concern the layer.
Filter::Steps decisionFor(int number) {
    using F = Filter;
    constexpr auto ownCall = static_cast<std::uint32_t>(-0x5353);  // see resources/watch/notes.c
    switch (number) {
        case SYS_openat:
        case SYS_readlinkat: return {F::argument(0), F::skipIf(BPF_JEQ, ownCall, 1, 0), F::ask, F::pass};
        case SYS_newfstatat:  // of a descriptor
        case SYS_statx:
            return {F::argument(number == SYS_statx ? 2 : 3), F::skipIf(BPF_JSET, AT_EMPTY_PATH, 1, 0),
                    F::ask, F::pass};
        case SYS_lseek:  // other than to the start
            return {F::argument(1), F::skipIf(BPF_JEQ, 0, 0, 3),
                    F::argument(2), F::skipIf(BPF_JEQ, SEEK_SET, 0, 1),
                    F::ask,         F::pass};
        case SYS_sendto:  // with no address
            return {F::argument(4),
                    F::skipIf(BPF_JEQ, 0, 0, 2),
                    F::argument(4, true),
                    F::skipIf(BPF_JEQ, 0, 1, 0),
                    F::ask,
                    F::pass};
        default: return {F::ask};
    }
}

}  // namespace

int confineWrites(const std::vector<std::string>& folders) {
    const long version = syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    if (version < 2) return version < 0 ? errno : ENOSYS;
    const std::uint64_t ofContent = LANDLOCK_ACCESS_FS_WRITE_FILE | (version >= 3 ? truncating : 0);
    const Ruleset handled{changing | ofContent, 0, version >= 6 ? signalsStayInside : 0};
    const int ruleset = static_cast<int>(syscall(SYS_landlock_create_ruleset, &handled, sizeof handled, 0));
    if (ruleset < 0) return errno;
    for (const std::string& folder : folders) allow(ruleset, folder, handled.files);
    for (const char* folder : {"/proc", "/dev/pts", "/dev/dri"}) allow(ruleset, folder, ofContent);
    std::error_code ignored;
    for (const auto& entry : std::filesystem::directory_iterator("/dev", ignored)) {
        if (entry.is_character_file(ignored) && !entry.is_symlink(ignored))
            allow(ruleset, entry.path(), ofContent);
    }
    const bool isConfined =
        prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 && syscall(SYS_landlock_restrict_self, ruleset, 0) == 0;
    const int error = isConfined ? 0 : errno;
    close(ruleset);
    return error;
}

int divertCalls() {
    constexpr int firstUnknown =
        463;  // from here on come new ways to reach files, for which callers fall back
    // It is never freed, as the allocator may open a file, and nobody answers yet.
    static Filter filter = [] {
        Filter made;
        for (const auto& [number, handler] : callHandlers()) made.add(number, decisionFor(number));
        for (const int number : {SYS_openat2, SYS_io_uring_setup}) made.add(number, {Filter::fail(ENOSYS)});
#ifdef SYS_getdents
        made.add(SYS_getdents, {Filter::fail(ENOSYS)});
#endif
        for (const int number : {SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr,
                                 SYS_lremovexattr, SYS_fremovexattr})
            made.add(number, {Filter::fail(ENOTSUP)});
        made.append({Filter::skipIf(BPF_JGE, firstUnknown, 0, 1), Filter::fail(ENOSYS), Filter::pass});
        return made;
    }();
    errno = ENOSYS;
    if (processor == 0) return -1;
    const sock_fprog program = filter.program();
    return static_cast<int>(syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER,
                                    SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
                                    &program));
}

std::string whyRulesFail(const std::string& file) {
    const char* lacking = nullptr;
    std::thread([&] {
        if (confineWrites({}) != 0 || mknod(file.c_str(), S_IFREG, 0) == 0) {
            lacking = "Landlock";
        } else if (close(divertCalls()) != 0) {
            lacking = "seccomp notifications";
        }
    }).join();
    return lacking ? std::string("The kernel withholds ") + lacking + ", or is older than Linux 5.19." : "";
}

}  // namespace stagescope
