// Parses the arguments and runs the command that they name.
#pragma once

#include <string>
#include <vector>

namespace stagescope {

/// Returns the exit code, or throws Failure or UsageError.
int runCommandLine(std::vector<std::string> arguments);

}  // namespace stagescope
