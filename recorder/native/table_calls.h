// Records the outermost calls of a table library's methods. Those that it makes inside them are only passed
// on.
#pragma once

#include "ids.h"
#include "table_library.h"

namespace recorder {

struct TableMethod {
    const TableLibrary* library = nullptr;
    Id id = 0;  // in the ledger
    bool isConstructor = false;
    Py_ssize_t tablePlace = -1;    // of the table that it is called on, among the arguments
    bool needsPlainTable = false;  // on anything else it only stands for the calls that it makes
    Py_ssize_t filePlace = -1;
    std::string fileKeyword;
    bool writesFile = false;
};

/// Calls the function, as Python would have.
PyObject* callTableMethod(const TableMethod& method, PyObject* function, PyObject* const* arguments,
                          std::size_t count, PyObject* keywords);

/// In a forked child. The calls in progress are its parent's.
void forgetCallsInProgress();

}  // namespace recorder
