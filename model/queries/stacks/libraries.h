// What each library costs, with its import told apart from its work.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

View librariesView();

}  // namespace stagescope
