#pragma once

#include "model/io/profile.h"
#include "model/table/table.h"

// With a focus, each of these is a detail of what is in focus, and its rows lead to the events behind them.
namespace stagescope::io {

Table callsTable(const Profile& profile, const Focus& focus = {});
Table filesTable(const Profile& profile, const Focus& focus = {});
Table callersTable(const Profile& profile, const Focus& focus = {});
Table sizesTable(const Profile& profile, const Focus& focus = {});

/// Files under their folders, whose keys end in a slash.
Table fileTreeTable(const Profile& profile);

/// These three know only the focus's operation and size band.
Table durationHistogram(const Profile& profile, const Focus& focus);
Table sizeHistogram(const Profile& profile, const Focus& focus);
Table callsInSizeBand(const Profile& profile, const Focus& focus);

/// The I/O of some calls. A call inside another I/O call adds no time or bytes.
struct Traffic {
    Figures all, reads, writes;
    std::int64_t metadataTime = 0;

    void add(Kind kind, const Cost& cost);
    Traffic& operator+=(const Traffic& other);
};

inline double inSeconds(std::int64_t nanoseconds) {
    return static_cast<double>(nanoseconds) / 1e9;
}

inline Cell byteCount(const Figures& figures) {
    return figures.bytesAreKnown() ? Cell(figures.bytes) : Cell();
}

inline Cell failureCount(const Figures& figures) {
    return figures.failuresAreKnown() ? Cell(figures.failures) : Cell();
}

inline Cell bytesPerSecond(const Figures& figures, double seconds) {
    return figures.bytesAreKnown() ? quotient(figures.bytes, seconds) : Cell();
}

/// Absent if an aggregate hides how many there were.
inline Cell callCount(const Figures& figures) {
    return figures.uncounted > 0 ? Cell() : Cell(figures.calls);
}

}  // namespace stagescope::io
