// Chooses among dumps and combined files that repeat one another.
#pragma once

#include "model/base/problem.h"
#include "model/import/daffodil/part.h"

namespace stagescope::daffodil {

/// Of the files read, those that count each of the user's processes exactly once, in the order given.
/// Every file left out gets a problem. Throws Failure if combined files overlap so that no choice does.
std::vector<PartPtr> chooseParts(const std::vector<PartPtr>& parts, const Names& names,
                                 std::vector<Problem>& problems);

}  // namespace stagescope::daffodil
