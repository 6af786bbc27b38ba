// Turns a loop over rows that fills one list, one column or one total into code for whole columns.
#pragma once

#include "model/python/fix.h"

namespace stagescope::python {

/// `rows` is the call of `iterrows` that the loop goes through. None if the loop does anything else.
std::optional<Fix> loopAsColumns(const Code& rows);

}  // namespace stagescope::python
