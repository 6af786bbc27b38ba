// Words what was wrong with a trace.
#pragma once

#include "model/import/dftracer/reading/assembler.h"

namespace stagescope::dftracer {

/// Says what a finished assembler passed over, and which figures its calls leave unknown.
void addProblemsOfCalls(const Assembler& assembler, const trace::Path& file, std::vector<Problem>& problems);

}  // namespace stagescope::dftracer
