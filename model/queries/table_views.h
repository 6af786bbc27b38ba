// The views of calls on tables, and of the tables that were made.
#pragma once

#include "model/queries/view.h"
#include "model/run/tally/call_tables.h"

namespace stagescope {

View methodsView();
View sitesView();
View creationLinesView();
View opsView();
View tableSizesView();

/// Groups call sites by "function (module)".
tally::SiteGrouping byFunction(const std::shared_ptr<Sources>& sources);

}  // namespace stagescope
