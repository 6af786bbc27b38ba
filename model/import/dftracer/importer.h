// The importer of DFTracer traces.
#pragma once

#include "model/run/importer.h"

namespace stagescope::dftracer {

const Importer& importer();

}  // namespace stagescope::dftracer
