// Takes out of a stream what is no result: Python's warnings, and progress lines that were overwritten.
#pragma once

#include <ostream>
#include <string>
#include <vector>

namespace stagescope {

/// `warnings` has the whole text of each that Python showed.
void writeResults(std::string_view printed, const std::vector<std::string>& warnings, std::ostream& results);

}  // namespace stagescope
