// Finds both files of a call such as `sendfile`.
#pragma once

#include "model/io/summary.h"

namespace stagescope::dftracer {

using namespace io;

/// The event of a copy names one file, and gives the other only as a descriptor, which DFTracer never ties to
/// a path. This names the other where just one file that the process had open can be it.
void nameOtherEndsOfCopies(const Catalogue& catalogue, Calls& calls);

}  // namespace stagescope::dftracer
