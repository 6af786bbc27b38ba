// Notices workers that were forked with their parent's totals.
#pragma once

#include <set>
#include <span>

#include "model/import/daffodil/part.h"

namespace stagescope::daffodil {

/// The stages in which forked workers repeated their parent's totals, so that sums are an upper bound.
std::set<NameId> stagesWithRepeatedTotals(std::span<const PartPtr> parts);

}  // namespace stagescope::daffodil
