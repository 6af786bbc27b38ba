// Finds the call path of the thread that calls a table method. Hold the global lock.
#pragma once

#include <string>

#include "stacks/code_reader.h"
#include "tables/table_method.h"

namespace recorder::ownStack {

Address innermost();

/// Null for the interpreter's own glue. It lasts until the next pathTo().
const Code* codeAt(Address address);

/// None for a call that the library's or the profiler's own code makes.
Id pathTo(Address innermost, const TableMethod& method);

/// The calling thread's path, up to the user's innermost line. None if it has no such line.
Id ownLine();

/// Another profiler, whose wrapper is left out of paths and whose own calls are not the program's.
void setProfilerFile(const std::string& file);

}  // namespace recorder::ownStack
