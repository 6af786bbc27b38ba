// Adds totals together. Rows keep the order in which they were first seen, and real numbers are added in that
// order, as Daffodil does it. So the results agree with Daffodil's to the last digit.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "model/run/tally/totals.h"

namespace stagescope::tally {

/// Says whether the rows of one stage of a part count.
using StageFilter = std::function<bool(const Totals& part, NameId stage)>;

/// Keeps stages apart.
Totals combineByStage(std::span<const Totals* const> parts, const StageFilter& counts);

/// Adds the stages together under one name. Processes keep their own stage.
Totals addStages(const Totals& byStage, NameId name);

std::map<NameId, Totals> splitByStage(const Totals& byStage);

}  // namespace stagescope::tally
