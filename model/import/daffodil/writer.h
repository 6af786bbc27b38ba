// Writes Daffodil's format.
#pragma once

#include <string>

#include "model/run/scope.h"

namespace stagescope::daffodil {

/// Daffodil's calls in the scope as a combined file, which Daffodil's load() and our reader both read.
std::string writeProfile(const Scope& scope);

}  // namespace stagescope::daffodil
