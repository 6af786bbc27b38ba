// Stands in front of the allocators of Python and NumPy, to tell large_blocks.h of theirs. Each call is
// passed on unchanged.
#pragma once

#include "base/python.h"

namespace recorder::allocators {

void watchPython();

/// `interface` is the capsule with NumPy's table of C functions.
void watchNumpy(PyObject* interface);

}  // namespace recorder::allocators
