#include "model/import/dftracer/summary.h"

#include "model/base/problem.h"

namespace stagescope::dftracer {

void Figures::refuseOverflow() {
    throw Failure("A sum of the trace's times or sizes overflows");
}

}  // namespace stagescope::dftracer
