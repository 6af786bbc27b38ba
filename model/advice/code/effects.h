#pragma once

#include "model/advice/code/project.h"

namespace stagescope::advice {

// Rows are shared between tables and any name may be an alias, so these do not ask which object is changed.
// They accept only code that changes nothing but objects it made itself, following calls within the project.
// Each returns why the code was not accepted, as the end of a sentence, or nothing.

/// The statements may write files and print.
std::string whyTablesMayChange(const Project& project, const Module& module, const Nodes& statements);

/// The expression must also have no output, and give the same result each time.
std::string whyNotPure(const Project& project, const Module& module, const Node& expression);

}  // namespace stagescope::advice
