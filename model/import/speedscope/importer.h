// The importer of speedscope's JSON, which py-spy, pyinstrument and others write.
#pragma once

#include "model/run/importer.h"

namespace stagescope::speedscope {

const Importer& importer();

}  // namespace stagescope::speedscope
