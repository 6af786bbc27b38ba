// The importer of the files that Daffodil's profiler writes.
#pragma once

#include "model/run/importer.h"

namespace stagescope::daffodil {

const Importer& importer();

/// daffodil_profile_*.md, gzipped or not.
bool hasProfileName(const Path& file);

}  // namespace stagescope::daffodil
