#include "model/io/summary.h"

#include "model/base/problem.h"

namespace stagescope::io {

void Figures::refuseOverflow() {
    throw Failure("A sum of the trace's times or sizes overflows");
}

}  // namespace stagescope::io
