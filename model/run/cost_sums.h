// Adds up costs by function, by line or by any other grouping of frames.
#pragma once

#include "model/run/costs.h"

namespace stagescope {

struct CostSum {
    std::optional<double> whole;  // with all that the group calls; a recursive call counts once
    double own = 0;               // while none of the frames that it called was in any group
};

/// A sum for each group. `groupOfFrame` gives each frame a number below `groups`, or Costs::none.
std::vector<CostSum> sumByGroup(const Costs& costs, const std::string& metric,
                                const std::vector<Costs::Id>& groupOfFrame, std::size_t groups);

/// The same where the group depends on the whole path.
std::vector<CostSum> sumByGroupOfPath(const Costs& costs, const std::string& metric,
                                      const std::vector<Costs::Id>& groupOfPath, std::size_t groups);

}  // namespace stagescope
