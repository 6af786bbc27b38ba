// Brings the recorded calls of pandas into the views that Daffodil's profiles fill.
#pragma once

#include "model/run/run.h"

namespace stagescope {

/// After every importer has loaded. Throws Failure.
void addCallsOfOtherLibraries(Run& run);

}  // namespace stagescope
