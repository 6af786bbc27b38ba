#pragma once

#include "model/io/assembler.h"

namespace stagescope::io {

/// Says what a finished assembler passed over, and which figures its calls leave unknown.
void addProblemsOfCalls(const Assembler& assembler, const trace::Path& file, std::vector<Problem>& problems);

}  // namespace stagescope::io
