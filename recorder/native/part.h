// The figures of one process in one stage. Each part is saved in files of its own.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <string>

#include "resident/rises.h"
#include "sampling/timeline.h"

namespace recorder {

/// How many tables had up to 10 rows, up to 100 and so on, as Daffodil counts them.
using Bands = std::array<std::int64_t, 7>;

inline std::size_t bandOf(std::int64_t size) {
    std::size_t band = 0;
    for (std::int64_t limit = 10; size > limit && band + 1 < Bands().size(); limit *= 10) ++band;
    return band;
}

struct CallSums {
    std::int64_t calls = 0;
    Nanoseconds time = 0;
    std::int64_t rows = 0, mostRows = 0;  // at the call
    std::int64_t tablesMade = 0;
    Id originMade = none;
    std::int64_t raised = 0;  // these are not among the others, as Daffodil does not count them
    Nanoseconds timeRaising = 0;
    Nanoseconds firstClock = 0, lastClock = 0;  // from the start of the first to the end of the last
    unsigned typeSigns = 0;                     // of any of their tables
};

/// Calls are added up by path, method, the origin of their table, the set of origins that they took, and
/// file.
using CallKey = Key<5>;

struct MethodSums {
    Bands rows{};
    std::int64_t mostRows = 0;
};

/// The tables of one origin, each at its largest.
struct TableSums {
    std::int64_t tables = 0, keyed = 0, rows = 0, mostRows = 0, mostColumns = 0;
    Bands byRows{}, byColumns{};
};

struct AliveTables {
    Id origin;
    std::int64_t tables, rows, bytes;
};

/// Which stage figures go to, and where.
struct Destination {
    std::string stage;
    std::string folder;
    std::string wayToRoot;  // from the run's folder to Settings::root
};

struct Part {
    Destination destination;
    std::string id;
    std::string started;             // local time, as Daffodil spells it
    Nanoseconds start = 0, end = 0;  // on the calendar
    Nanoseconds clockAtStart = 0;
    Nanoseconds time = 0, cpuTime = 0;  // while it was the current stage of any thread
    bool isActive = false;
    bool isOver = false;  // until it is entered again
    bool hasFailed = false;
    bool isSaved = false;  // as it is now
    bool keepsIdleProfile = false;
    const char* gap = nullptr;  // why some of it could not be recorded

    KeyMap<5, CallSums> calls;
    std::vector<MethodSums> methods;
    std::map<Id, TableSums> tables;  // by origin
    Timeline timeline;
    Id lastPath = none;  // of its busiest thread, in the latest sample

    std::int64_t peakBytes = 0;
    std::int64_t sampledPeak = 0;
    Nanoseconds clockAtPeak = 0;
    std::int64_t lastResident = 0;
    Rises rises;  // of the memory outside large blocks
    Rises::ByPath risesAtPeak;
    std::vector<AliveTables> aliveAtPeak;
    std::int64_t cellsAtPeak = 0, peakOfThoseTables = 0;
};

}  // namespace recorder
