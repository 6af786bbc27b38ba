// A process of a run, whichever files tell of it.
#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <string>

#include "model/run/interval.h"
#include "model/run/metric.h"

namespace stagescope {

struct Process {
    /// A life as a profile states it. The start is in whole seconds on the calendar, if it is known at all.
    struct Life {
        std::optional<std::int64_t> start;
        double seconds = 0;
        std::optional<double> exactStart;
        double pause = 0;  // between its start and its end, but in other stages
    };

    std::string key;      // of its row in the processes view
    std::string id;       // that the recorder gave it, if it did
    std::string firstId;  // its id in the first of its stages, if this is a later one
    std::string stage;
    std::string host;
    std::optional<std::int64_t> pid;
    std::int64_t namesake = 0;  // numbers workers that share stage, host and pid
    std::string python;         // such as "3.12.4"
    std::string lastSeen;       // where it was, if it left only a snapshot
    std::optional<Life> stated;
    std::optional<Interval> clocked;  // from its first timed event to its last
    std::set<const Topic*> topics;    // what was measured of it
    std::filesystem::path file;       // of its profile

    /// Processes with the same number have been added together in one file, and cannot be parted.
    std::optional<std::size_t> group;
};

}  // namespace stagescope
