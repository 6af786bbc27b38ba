// What the arguments of a table call say: its table, the other tables that it takes, and its file.
#pragma once

#include "tables/table_method.h"

namespace recorder {

/// Null if there is none. The argument keeps it alive, until the program's code next runs.
PyObject* tableCalledOn(const TableMethod& method, const Arguments& arguments);

bool hasIterator(const TableMethod& method, const Arguments& arguments);

/// The set of their origins; none if there is no such table.
Id originsTaken(const TableMethod& method, const Arguments& arguments, Id path);

/// A new reference to the file's name as a str, or to None. Null if an error came up, as Ctrl-C can.
PyObject* fileArgument(const TableMethod& method, const Arguments& arguments);

/// None unless it names a file.
Id fileIdOf(PyObject* file, bool isWritten);

/// A table is often written as a draft and then renamed. Its readers know it by the new name.
void followRenaming(PyObject* from, PyObject* to);

}  // namespace recorder
