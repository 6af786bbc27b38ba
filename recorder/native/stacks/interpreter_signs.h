// What the interpreter is doing besides running frames. Each sign is found by probing at start-up.
#pragma once

#include "stacks/layout.h"

namespace recorder::signs {

/// `garbage` and `callbacks` are the lists of those names in the module gc. Hold the global lock.
void find(PyObject* garbage, PyObject* callbacks, int minorVersion);

/// Whether collections can be told from other work.
bool showCollections();

bool holdsGlobalLock(Memory& memory, Address thread);
bool isCollectingGarbage(Memory& memory, Address thread);

/// Code from the JIT does not keep its frame's instruction up to date, so its line is not known.
bool runsMachineCode(Memory& memory, Address thread, Address code);

}  // namespace recorder::signs
