// Callables that stand in for a function and pass for it. They add no frame to a traceback, a warning or the
// stack that a library inspects.
#pragma once

#include "tables/table_calls.h"

namespace recorder::wrappers {

/// False with a Python error set.
bool setUp();

/// For a Python function that is found as `owner.name`.
PyObject* forTableMethod(PyObject* function, PyObject* owner, PyObject* name, const TableMethod& method);

/// Calls `before(*arguments)` first and `after(result, *arguments)` last, unless they are None. If the
/// function raises, `after` gets None. `before` also gets the value of each keyword.
PyObject* withHooks(PyObject* function, PyObject* before, PyObject* after);

}  // namespace recorder::wrappers
