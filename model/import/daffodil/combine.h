// Adds profiles together.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "model/import/daffodil/part.h"

// Rows keep first-seen order and floats are added in that order, as Daffodil does it, so the results
// agree with Daffodil's to the last digit.
namespace stagescope::daffodil {

/// Says whether the rows of one stage of a part count.
using StageFilter = std::function<bool(const Part&, NameId stage)>;

/// Adds the parts together, keeping stages apart.
Totals combineByStage(std::span<const PartPtr> parts, const StageFilter& counts);

/// Adds the stages together under one name. Processes keep their own stage.
Totals addStages(const Totals& byStage, NameId name);

std::map<NameId, Totals> splitByStage(const Totals& byStage);

}  // namespace stagescope::daffodil
