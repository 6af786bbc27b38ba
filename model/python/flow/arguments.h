// Matches the arguments of a call with the parameters of the user's function.
#pragma once

#include "model/python/program.h"

namespace stagescope::python {

/// Whether it has no decorator that could stand between it and its callers, and is no generator.
bool isPlainFunction(const Node& function);

/// What the call gives the parameter: an argument, the receiver for `self`, or the default if that is a
/// constant. A node of no kind if it cannot be told.
const Node& argumentFor(const Node& parameter, const Node& call);

/// The reverse, for an argument given by place or by keyword.
const Node& parameterFor(const Node& argument, const Node& function);

/// The parameter that the name stands for, if nothing else binds it; otherwise a node of no kind.
const Node& parameterOf(const Code& name);

}  // namespace stagescope::python
