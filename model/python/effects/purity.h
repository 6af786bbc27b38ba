// Tells code that only works out a value, and so may run once instead of many times.
#pragma once

#include "model/python/program.h"

namespace stagescope::python {

/// Whether it is of a built-in function, a library or a method that is known to change nothing and to give
/// the same for the same. Names are all that it goes by, so only a trial is sure.
bool isHarmlessCall(const Code& call);

/// Whether each call in it is harmless, and it hands on no function of the user's.
bool onlyWorksOutValue(const Code& expression);

/// Whether a function or a lambda plainly does more than work out a value: it prints, draws a random number,
/// sets a global, or makes a call only for its effect on something that is not its own.
bool showsEffects(const Code& function);

/// Whether the source shows that the function, and each of the user's that it calls, has no effects and reads
/// nothing that changes but its arguments.
bool restsOnArgumentsAlone(Program& program, const Code& function);

/// Whether the code may change the object in the variable: it stores into it, calls a method of it that is
/// not known to be harmless, or gives it to a call whose result it does not use.
bool mayChangeObject(const Code& code, const Variable& variable);

}  // namespace stagescope::python
