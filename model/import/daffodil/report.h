// Writes the report of Daffodil's `combine`.
#pragma once

#include <string>

#include "model/import/daffodil/sections.h"
#include "model/run/tally/library_calls.h"

namespace stagescope::daffodil {

inline constexpr std::string_view reportTitle = "Daffodil profile";

/// What follows the title in the report that Daffodil's combine writes, with at most `top` rows a table.
/// The wording and the layout are Daffodil's, so that either program's report can stand in for the other's.
std::string reportBody(const LibraryCalls& profile, std::size_t top);

}  // namespace stagescope::daffodil
