// Finds the call path of the thread that calls a table method. Hold the global lock.
#pragma once

#include <string>

#include "ids.h"
#include "memory.h"

namespace recorder::ownStack {

Address innermost();

/// Whether one of the frames is among the innermost and its callers. 0 stands for the end of any stack.
bool passesThrough(Address innermost, const std::vector<Address>& frames);

/// None for a call that the profiler's own code makes.
Id pathTo(Address innermost);

/// Another profiler, whose wrapper is left out of paths and whose own calls are not the program's.
void setProfilerFile(const std::string& file);

}  // namespace recorder::ownStack
