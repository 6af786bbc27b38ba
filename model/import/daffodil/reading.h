// Reads the profiles of a run in parallel, and on a reload only those that changed.
#pragma once

#include "model/import/daffodil/part.h"
#include "model/run/importer.h"

namespace stagescope::daffodil {

/// The parts that are whole. Every other file becomes one of the run's problems.
std::vector<PartPtr> readParts(Loading& loading);

}  // namespace stagescope::daffodil
