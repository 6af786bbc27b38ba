// Keeps the names of people's home folders out of what is passed on.
#pragma once

#include <string>

namespace stagescope {

/// With "(home)" for this user's, and for any that has a usual place, as the run may be from elsewhere.
std::string withoutHomeFolders(const std::string& text);

}  // namespace stagescope
