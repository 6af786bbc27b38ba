// Where advice meets `optimize`, whose rewrites are equal whatever the program does.
#pragma once

#include "model/advice/advise.h"
#include "model/optimize/optimize.h"
#include "model/source/sources.h"

namespace stagescope::advice {

/// Marks the findings that have no patch, and whose line `optimize` would really rewrite.
void markSafeRewrites(Advice& advice, const RunPtr& run, Sources& sources);

/// Turns on the settings that the findings name, apart from the small ones.
void enableSettingsOf(const Advice& advice, optimize::Settings& settings);

/// The user's files that the run has calls in, and that can be trusted to be what ran.
std::vector<Path> filesThatRan(const Scope& scope, Sources& sources);

}  // namespace stagescope::advice
