// Samples and resident memory over time, in slices that widen so that their number stays bounded.
#pragma once

#include <cstdint>
#include <vector>

#include "ids.h"
#include "system.h"

namespace recorder {

enum class Activity : Id { Working, Waiting, Recording };

class Timeline {
public:
    /// `when` counts from the start of the part.
    void addSample(Nanoseconds when, Id path, Activity activity, bool isMainThread, Nanoseconds weight);
    void addResident(Nanoseconds when, std::int64_t bytes);

    Nanoseconds sliceWidth = 20 * millisecond;
    KeyMap<4, Nanoseconds> samples;      // by slice, path, activity and whether it is the main thread
    std::vector<std::int64_t> resident;  // the most in each slice; 0 if it was not measured

private:
    Id sliceAt(Nanoseconds when);
    void widen();
};

}  // namespace recorder
