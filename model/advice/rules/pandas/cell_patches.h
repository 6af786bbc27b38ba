// Cheaper code for a loop's accesses to single cells: columns and rows that are read once, or else `at`.
#pragma once

#include "model/advice/rules/rule.h"
#include "model/python/tables/cell_accesses.h"

namespace stagescope::advice {

enum class Daring {
    TrustsSource,  // reads a column ahead unless the loop's own lines write to it
    TrustsRun,     // and unless any call changed its table in that time
    Plain,         // only uses `at`, and only for columns that are named by a text
};

/// Of the accesses in `code` that made the calls of these sites. It is no patch if none has a cheaper form.
Fix patchOfCells(const Subject& stage, const Code& code, const std::vector<const Site*>& sites,
                 Daring daring);

}  // namespace stagescope::advice
