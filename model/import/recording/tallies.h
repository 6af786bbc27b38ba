// Adds up the calls of a recorded process by line.
#pragma once

#include "model/run/recorded/figures.h"
#include "model/run/tally/table_calls.h"

namespace stagescope::recording {

/// None if it did not use the library. Throws Failure.
std::optional<tally::Source> tallyOf(const Listed& listed, const TableLibrary& library, Names& names);

}  // namespace stagescope::recording
