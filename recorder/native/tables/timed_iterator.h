// Stands in for the iterator that a table call gave, such as that of `iterrows`, and passes for it.
#pragma once

#include "tables/table_calls.h"

namespace recorder::timedIterator {

/// False with a Python error set.
bool setUp();

/// Takes over the reference. Anything but one of Python's own iterators is given back as it is.
PyObject* around(PyObject* iterator, const Iteration& iteration);

}  // namespace recorder::timedIterator
