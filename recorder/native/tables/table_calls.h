// Records the outermost calls of a table library's methods. Those that it makes inside them are only passed
// on.
#pragma once

#include "base/system.h"
#include "tables/table_method.h"

namespace recorder {

/// Calls the function, as Python would have.
PyObject* callTableMethod(const TableMethod& method, PyObject* function, PyObject* const* arguments,
                          std::size_t count, PyObject* keywords);

/// A call that gave an iterator. The time in which that advances is the call's.
struct Iteration {
    const TableMethod* method;
    Id path, origin;
    Nanoseconds timeNotEntered;
};

/// As `tp_iternext`.
PyObject* advance(Iteration& iteration, PyObject* iterator);

void enterTimeOf(Iteration& iteration);

}  // namespace recorder
