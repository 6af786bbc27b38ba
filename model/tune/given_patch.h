// Reads a unified diff, as git, `diff -u` or a person writes one.
#pragma once

#include "model/tune/candidate.h"

namespace stagescope::tune {

/// Its paths start at the first of `folders` that has its files, or at the top of their repository. Throws
/// Failure, naming the diff's line, if it is no diff of Python files or does not fit them.
Candidate givenPatch(const Path& diff, const std::vector<Path>& folders);

}  // namespace stagescope::tune
