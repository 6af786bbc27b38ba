// How Daffodil, and Python under it, spell things.
#pragma once

#include <string>
#include <string_view>

#include "model/run/spelling.h"

namespace stagescope::daffodil {

/// round(value, decimals)
double pythonRound(double value, int decimals);

}  // namespace stagescope::daffodil
