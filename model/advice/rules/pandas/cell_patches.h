// Cheaper code for a loop's accesses to single cells: columns and rows that are read once, or else `at`.
#pragma once

#include "model/advice/rules/rule.h"
#include "model/python/tables/cell_accesses.h"

namespace stagescope::advice {

/// Of the accesses in `code` that made the calls of these sites. Only a loop can have `readsAhead`. It is no
/// patch if none has a cheaper form.
Fix patchOfCells(const Subject& stage, const Code& code, const std::vector<const Site*>& sites,
                 bool readsAhead);

}  // namespace stagescope::advice
