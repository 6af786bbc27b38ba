// The views that only our own recorder has the figures for.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

/// Table calls by call path, with the tables and files that they touched.
View callsView();

/// The tables that were alive at each stage's peak.
View memoryView();

}  // namespace stagescope
