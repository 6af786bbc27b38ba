// Finds a Daf that is scanned for one value after another.
#pragma once

#include "model/advice/rules/rule.h"

namespace stagescope::advice {

std::optional<Sighting> repeatedScans(const Subject& stage, const Site& site, bool findsOneRow);

}  // namespace stagescope::advice
