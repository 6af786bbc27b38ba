// Breaks new code into lines of ordinary length, at its brackets, commas and operators.
#pragma once

#include "model/python/module.h"

namespace stagescope::python {

/// The expression as it is to stand in the place of `old`. One that has line breaks already keeps them.
std::string fittedAt(const Code& old, const std::string& expression);

/// The line `name = expression`, to be added at the indentation of `statement`.
std::string assignmentBefore(const Code& statement, const std::string& name, const std::string& expression);

}  // namespace stagescope::python
