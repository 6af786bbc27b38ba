// Samples and resident memory over time, in slices that widen so that their number stays bounded.
#pragma once

#include <cstdint>
#include <vector>

#include "base/ids.h"
#include "base/system.h"

namespace recorder {

/// Parallel work is that of native threads. It is no part of the time of the thread that waits for them.
enum class Activity : Id { Working, Waiting, Recording, Queued, Collecting, ParallelWork };

class Timeline {
public:
    struct Doing {
        Id path;
        Activity activity;
        bool isMainThread;
    };

    /// Spreads `time` over the `span` that ends `when`, which counts from the start of the part.
    void addSample(const Doing& doing, Nanoseconds when, Nanoseconds span, Nanoseconds time);
    void addResident(Nanoseconds when, std::int64_t bytes);

    Nanoseconds sliceWidth = 20 * millisecond;
    KeyMap<4, Nanoseconds> samples;      // by slice, path, activity and whether it is the main thread
    std::vector<std::int64_t> resident;  // the most in each slice; 0 if it was not measured

private:
    Id sliceAt(Nanoseconds when);
    void widen();
};

}  // namespace recorder
