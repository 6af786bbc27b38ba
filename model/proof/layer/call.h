// A system call that the kernel holds until we have answered it.
#pragma once

#include <linux/seccomp.h>
#include <sys/types.h>

#include <cstdint>
#include <optional>
#include <string>

namespace stagescope {

class Call {
public:
    Call(int listener, const seccomp_notif& notice) : listener_(listener), notice_(notice) {}

    [[nodiscard]] int number() const { return notice_.data.nr; }
    [[nodiscard]] pid_t thread() const { return static_cast<pid_t>(notice_.pid); }
    [[nodiscard]] std::uint64_t operator[](int place) const { return notice_.data.args[place]; }
    [[nodiscard]] int integer(int place) const { return static_cast<int>(notice_.data.args[place]); }

    /// Thrown for an argument that cannot be read, with the errno.
    struct Unreadable {
        int error;
    };

    // From the caller's memory.
    [[nodiscard]] std::string text(std::uint64_t address) const;
    [[nodiscard]] std::string bytes(std::uint64_t address, std::size_t size) const;

    /// Into it. Returns an errno.
    [[nodiscard]] int write(std::uint64_t address, const void* data, std::size_t size) const;

    /// Where the caller's descriptor, or for AT_FDCWD its folder, lies on disk. Empty if it has no such.
    [[nodiscard]] std::string placeOf(int descriptor) const;

    /// The number after a label in one of the caller's files in /proc, such as "Umask:" in "status".
    [[nodiscard]] long figure(const std::string& file, const std::string& label, int base = 10) const;

    [[nodiscard]] std::string programName() const;

    // Each call gets one of these answers.

    /// Lets the kernel do it.
    void proceed() const;

    /// Returns `value` to the caller, unless there is an errno.
    void answer(int error, std::int64_t value = 0) const;

    /// Returns our descriptor as one of the caller's, and closes it here. Gives its number there.
    int answerWithFile(int descriptor, bool closesOnExec) const;  // NOLINT(modernize-use-nodiscard)

private:
    int listener_;
    seccomp_notif notice_;
};

}  // namespace stagescope
