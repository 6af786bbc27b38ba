// Puts the recordings of a run into one file, for `combine --data`.
#pragma once

#include "model/run/scope.h"

namespace stagescope::recording {

/// The file that goes beside Daffodil's combined `profile`, with each selected process whole. Throws Failure.
Output mergedBeside(const Path& profile, const Scope& scope);

}  // namespace stagescope::recording
