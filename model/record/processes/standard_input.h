// Whether what a command is given to read can be given to it again.
#pragma once

#include <optional>

#include "model/base/problem.h"
#include "model/table/files.h"

namespace stagescope {

/// Ours, as it was before the command ran.
class StandardInput {
public:
    StandardInput();

    /// Once the command has run: the file that gives the same again. None if data came through a pipe.
    [[nodiscard]] std::optional<Path> sourceToRepeat() const;

    /// Whether that is known already.
    [[nodiscard]] bool hasPipedData() const { return hasPipedData_; }

private:
    Path file_ = "/dev/null";
    bool hasPipedData_ = false;
    bool isOpenPipe_ = false;
};

/// Says that `what` cannot be run again, and how to record it so that it can.
Failure pipedInputOf(const std::string& what);

}  // namespace stagescope
