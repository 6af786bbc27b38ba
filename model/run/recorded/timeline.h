// What recorded processes did over time, and how much memory they had.
#pragma once

#include "model/run/recorded/figures.h"

namespace stagescope::recording {

/// An interval, in equal bins.
struct Timeline {
    struct Lane {
        std::string label, stage;
        std::vector<std::optional<TimeKind>> activity;  // what its threads did most
        std::vector<float> residentBytes;               // NaN where it is not known
    };

    Interval interval;
    std::array<std::vector<double>, timeKinds.size()> threads;  // how many were at each kind, on average
    std::vector<double> residentBytes;          // of the largest process; NaN where there is none
    std::vector<double> ownBytes, mappedBytes;  // of all together; empty unless their memory was watched
    std::vector<Lane> lanes;                    // one for each process that was alive, as they started
};

/// From the first start to the last end.
Interval spanOf(const SelectedRecordings& selected);

/// Ignores the selection's own interval. Throws Cancelled.
Timeline timelineOf(const SelectedRecordings& selected, Interval interval, std::size_t bins);

/// A row for each slice of each process. `origin` is the time shown as 0.
Table slicesTable(const SelectedRecordings& selected, std::int64_t origin);

}  // namespace stagescope::recording
