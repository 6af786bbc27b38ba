// Tables about traced calls, by name, file, caller and size.
#pragma once

#include "model/io/traces.h"
#include "model/table/table.h"

// With a focus, each of these is a detail of what is in focus, and its rows lead to the events behind them.
namespace stagescope::io {

Table callsTable(const Traces& traces, const Focus& focus = {});
Table filesTable(const Traces& traces, const Focus& focus = {});
Table callersTable(const Traces& traces, const Focus& focus = {});
Table sizesTable(const Traces& traces, const Focus& focus = {});

/// Files under their folders, whose keys end in a slash.
Table fileTreeTable(const Traces& traces);

/// With one row for all of Python's own files.
Table usersFilesTable(const Traces& traces);

/// These three know only the focus's operation and size band.
Table durationHistogram(const Traces& traces, const Focus& focus);
Table sizeHistogram(const Traces& traces, const Focus& focus);
Table callsInSizeBand(const Traces& traces, const Focus& focus);

/// The I/O of some calls. A call inside another I/O call adds no time or bytes.
struct Traffic {
    Figures all, reads, writes;
    std::int64_t metadataTime = 0;

    void add(Kind kind, const Cost& cost);
    Traffic& operator+=(const Traffic& other);
};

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
