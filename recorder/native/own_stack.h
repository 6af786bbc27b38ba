// Finds the call path of the thread that calls a table method. Hold the global lock.
#pragma once

#include <string>

#include "ids.h"
#include "memory.h"
#include "table_method.h"

namespace recorder::ownStack {

Address innermost();

/// None for a call that the library's or the profiler's own code makes.
Id pathTo(Address innermost, const TableMethod& method);

/// Another profiler, whose wrapper is left out of paths and whose own calls are not the program's.
void setProfilerFile(const std::string& file);

}  // namespace recorder::ownStack
