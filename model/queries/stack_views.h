// The views of call stacks. Each has a `site` column, so that its rows lead to their source.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

View functionsView();
View linesView();
View stacksView();

}  // namespace stagescope
