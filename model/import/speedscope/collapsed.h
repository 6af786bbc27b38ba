// Reads collapsed stacks: on each line, frames with semicolons between them, and then a count.
#pragma once

#include "model/import/speedscope/collector.h"

namespace stagescope::speedscope {

/// Python's own sampler names its file collapsed_PID.txt.
bool hasCollapsedName(const Path& file);

bool looksCollapsed(std::string_view start);

/// Throws Failure with the line and the cause.
Content readCollapsed(std::string_view text, const Path& file, const std::string& stage);

}  // namespace stagescope::speedscope
