// Follows a value through variables, attributes and the user's functions, to the code that uses it.
#pragma once

#include "model/python/flow/call_chain.h"

namespace stagescope::python {

/// Expressions that give the value, each of whose parents does something with it. There may be more than
/// really get it, but never fewer. None if it goes where it cannot be followed.
using Uses = std::optional<std::vector<Code>>;

/// Of an expression, a loop's variable or a parameter. A chain says where a helper's result goes.
Uses usesOf(Program& program, const Code& value, const CallChain* chain = nullptr);

/// All the texts that an expression can be, or can be a list of. None if they cannot be told.
std::optional<std::set<std::string>> textsOf(Program& program, const Code& expression);

}  // namespace stagescope::python
