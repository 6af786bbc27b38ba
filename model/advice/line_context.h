// What someone who writes a fix needs to know of a slow line.
#pragma once

#include "model/advice/advise.h"

namespace stagescope::advice {

/// Fills in the finding's lines, file, source and tables.
void addContext(Finding& finding, const Sighting& sighting, const Facts& facts, Sources& sources);

/// The chains of callers through which the line spent most.
std::string mainCallersOf(const Step& line, const Facts& facts);

/// As in "load.py:9 ← main.py:3". Empty for a path with no callers.
std::string callersOn(const LinePath& path);

}  // namespace stagescope::advice
