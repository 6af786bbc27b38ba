// What made the memory of each stage peak. Both views are of the stage's largest process.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

/// The tables that were alive then.
View memoryView();

/// The lines that added memory which was still resident then.
View peakView();

/// Its costs are only those of the stage's largest process.
Scope scopeOfPeak(const Scope& scope, const std::string& stage);

}  // namespace stagescope
