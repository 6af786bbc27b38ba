// Compresses traces once their command has ended.
#pragma once

#include "model/table/files.h"

namespace stagescope {

/// Compresses the plain traces that a recording has left in `folder`. One that cannot be stays as it is.
void packTraces(const Path& folder);

}  // namespace stagescope
