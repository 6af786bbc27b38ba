// A recording's time by kind, in all and from moment to moment.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

View timeView();
View timelineView();

/// A row for each recorded stage, and a column for each kind with its share of the stage's time.
Table timeShares(const Scope& scope);

}  // namespace stagescope
