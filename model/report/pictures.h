// The pictures of a run, for a report.
#pragma once

#include "model/document/pictures.h"
#include "model/queries/flow/flow.h"

namespace stagescope {

/// Without the bars that would be too narrow to see, even after zooming in.
pictures::Flame flamePicture(const Scope& scope);

/// Throws Failure if Graphviz cannot be run.
pictures::Graph flowPicture(Flow flow);

/// The resident memory of each stage's largest process.
pictures::Curves memoryPicture(const Scope& scope);

}  // namespace stagescope
