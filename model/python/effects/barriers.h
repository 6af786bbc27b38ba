// Decides whether code is harmless: whether it can neither change a row that a table has nor run other code.
// Only what is listed here as harmless is; all else is a barrier. The lists hold for plain data, so the
// values that the code takes from outside are its *inputs*, and daf_shortcuts.py checks them when the program
// runs.
#pragma once

#include "model/python/module.h"

namespace stagescope::python {

struct Review {
    std::string barrier;  // such as "at line 12, save() is not known to be harmless"; empty if there is none
    std::vector<std::string> inputs;  // as Python expressions
};

/// A loop or a comprehension. It may print, fill containers that it owns, and append to `tables`.
Review reviewLoop(const Module& module, const Node& loop, const std::set<const Variable*>& tables);

/// A lambda, which must also have no effect at all, so that calling it less often cannot be seen.
Review reviewTest(const Module& module, const Node& lambda);

/// Whether it calls a builtin that only reads its arguments.
bool callsPureBuiltin(const Module& module, const Node& call);

}  // namespace stagescope::python
