// The lines of a Python file.
#pragma once

#include <string_view>
#include <vector>

namespace stagescope {

/// Split as Python numbers them: at LF, CRLF or CR, with no byte order mark.
std::vector<std::string_view> sourceLines(std::string_view text);

}  // namespace stagescope
