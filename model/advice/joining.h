// Makes one finding of a line's findings for several callers, unless those need different fixes.
#pragma once

#include "model/advice/advise.h"

namespace stagescope::advice {

/// The first of them stays, and takes the figures of the others.
void joinCallers(std::vector<Finding>& findings);

}  // namespace stagescope::advice
