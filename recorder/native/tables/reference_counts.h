// pandas warns of `df["a"].fillna(0, inplace=True)` by counting the references to its table. From 3.11 on,
// Python hands its own reference over to a Python function, but keeps it while it calls a wrapper. This hides
// that one.
#pragma once

#include "base/python.h"

namespace recorder::referenceCounts {

/// Calls the function, as Python would have.
PyObject* call(PyObject* function, PyObject* const* arguments, std::size_t count, PyObject* keywords);

/// Stands in for sys.getrefcount in the modules of pandas that use it.
PyObject* asWithoutWrapper(PyObject* module, PyObject* object);

}  // namespace recorder::referenceCounts
