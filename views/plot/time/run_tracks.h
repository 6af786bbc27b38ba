// Turns the figures of a run over time into Tracks. These may run off the UI thread.
#pragma once

#include "model/run/scope.h"
#include "views/plot/time/tracks.h"

namespace stagescope {

/// In seconds since the run began.
SecondsRange rangeOf(const Run& run, const Interval& interval);

/// Into how many bins of time a chart of this many pixels is cut.
std::size_t binsForWidth(int width);

/// Threads, memory and I/O, as far as the run has them. With no interval, over the whole scope.
Tracks timelineTracks(const Scope& scope, const std::optional<Interval>& interval, std::size_t bins,
                      Progress& progress);

/// The resident memory of each of the largest processes.
Tracks memoryTracks(const Scope& scope, std::size_t bins);

/// A lane for each stage, with a bar for each process.
Tracks scheduleTracks(const Scope& scope);

}  // namespace stagescope
