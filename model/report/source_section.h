// The source around each line that a report names.
#pragma once

#include "model/document/document.h"
#include "model/source/sources.h"

namespace stagescope {

/// A heading and listings for each file. Files that may not be the ones that ran are left out.
Document sourceAround(const Document& report, const Scope& scope, Sources& sources);

}  // namespace stagescope
