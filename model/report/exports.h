// A run in the formats of other programs.
#pragma once

#include "model/run/scope.h"

namespace stagescope {

/// Its calls to Daf as one profile, which Daffodil's load() reads.
std::string asDaffodilProfile(const Scope& scope);

std::string asSpeedscopeFile(const Scope& scope);

}  // namespace stagescope
