// The views of calls on tables, and of the tables that were made.
#pragma once

#include "model/import/daffodil/call_tables.h"
#include "model/queries/view.h"

namespace stagescope {

View methodsView();
View sitesView();
View creationLinesView();
View opsView();
View tableSizesView();

/// Groups call sites by "function (module)".
daffodil::SiteGrouping byFunction(const std::shared_ptr<Sources>& sources);

}  // namespace stagescope
