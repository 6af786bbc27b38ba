// The figures behind the Timeline page.
#pragma once

#include "model/io/traces.h"

namespace stagescope::io {

/// I/O over an interval, in equal bins. A call's bytes and time are spread over its duration.
struct Timeline {
    struct Strip {
        std::string label;
        std::vector<float> busy;  // the part of each bin spent in I/O calls, up to 1
    };

    Interval interval;
    std::vector<double> bytesReadPerSecond, bytesWrittenPerSecond;  // NaN where a call's size is not known
    std::vector<double> callsPerSecond;
    std::vector<Strip> strips;  // one a process, by stage, rank and pid
};

/// Ignores the traces' own interval. Throws Failure and Cancelled.
Timeline timelineOf(const Traces& traces, Interval interval, std::size_t bins, Progress& progress);

}  // namespace stagescope::io
