// The views of file I/O.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

View ioCallsView();
View ioFilesView();
View ioCallersView();
View ioSizesView();

}  // namespace stagescope
