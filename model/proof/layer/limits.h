// Stops a rehearsed command that never ends, or that takes all the memory.
#pragma once

#include <optional>
#include <string>

namespace stagescope {

struct Limits {
    std::optional<double> seconds;  // for each command
    std::optional<double> bytes;    // for each of its processes

    /// Kills the running command if it has passed one. Returns why, as a clause, or else nothing.
    [[nodiscard]] std::string enforce(double secondsSoFar) const;
};

}  // namespace stagescope
