// Writes Daffodil's format.
#pragma once

#include <string>

#include "model/import/daffodil/profile.h"

namespace stagescope::daffodil {

/// The profile as a combined file, which Daffodil's load() and our reader both read.
std::string writeProfile(const Profile& profile);

}  // namespace stagescope::daffodil
