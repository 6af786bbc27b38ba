// The code that a recording ran, kept for its user so that it can be shown after an edit. A run has only its
// hashes.
#pragma once

#include "model/run/manifest/manifest.h"

namespace stagescope {

/// Throws Failure.
void keepSources(const std::string& recordingId, const std::set<std::string>& texts);

/// Empty if the recording is someone else's, or is not among the latest.
std::vector<std::string> keptSources(const std::string& recordingId);

}  // namespace stagescope
