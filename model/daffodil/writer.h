#pragma once

#include <string>

#include "model/daffodil/profile.h"

namespace stagescope::daffodil {

/// The profile as a combined file, which Daffodil's load() and our reader both read.
std::string writeProfile(const Profile& profile);

}  // namespace stagescope::daffodil
