// Lays out a comparison as a table, with each figure before, after and as a change.
#pragma once

#include "model/compare/stage_comparer.h"

namespace stagescope {

Table diffTable(const Comparer& rows, const View& view);

/// With the figure that each was judged by, and the speed-up of its repeats.
Table diffTableOfStages(const StageComparer& stages);

}  // namespace stagescope
