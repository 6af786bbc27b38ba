// The views that any run has.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

View stagesView();
View processesView();
View problemsView();

/// One row: the headline figures of whatever the run has.
Table totalsTable(const Scope& scope);

}  // namespace stagescope
