// What can be wrong with an input, and the exceptions that carry it to the user.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>

namespace stagescope {

enum class Severity {
    Note,     // something was passed over; the figures are right
    Warning,  // the figures need the reader's care
    Damaged,  // a file could not be used; its figures are missing
};

/// Something met while reading input. Nothing is skipped without one.
struct Problem {
    Severity severity = Severity::Damaged;
    std::filesystem::path file;
    std::int64_t line = 0;  // 0 when the cause is not on one line
    std::string cause;
    std::string action;         // what was done about it
    bool losesFigures = false;  // a warning that the run lacks part of its work; a damaged file always does
    std::optional<std::string> stage;  // the stage that it concerns, where that is known

    /// "file:line: cause. action."
    [[nodiscard]] std::string sentence() const;
};

/// Input that cannot be used, or output that cannot be written. what() is a sentence for the user.
class Failure : public std::runtime_error {
public:
    explicit Failure(const std::string& cause) : Failure({}, 0, cause) {}
    Failure(const std::filesystem::path& file, const std::string& cause) : Failure(file, 0, cause) {}
    Failure(const std::filesystem::path& file, std::int64_t line, const std::string& cause)
        : Failure(Problem{.file = file, .line = line, .cause = cause}) {}
    explicit Failure(Problem problem);

    [[nodiscard]] const Problem& problem() const { return problem_; }

private:
    Problem problem_;
};

/// A request that makes no sense whatever the input: an unknown view, column or option value.
class UsageError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The system's words for the current errno.
std::string systemError();

}  // namespace stagescope
