// Reads traces, or their cached summaries.
#pragma once

#include "model/io/trace.h"

namespace stagescope::dftracer {

using FileGroup = std::vector<trace::Path>;

/// A Trace for each group, from the summary cache where it is fresh, and otherwise in one parallel pass. A
/// file that cannot be read gives an empty Trace with a problem. `keepCalls` saves a second pass later, for
/// 28 bytes a call.
std::vector<io::TracePtr> loadTraces(const std::vector<FileGroup>& groups, Progress& progress,
                                     bool keepCalls);

/// The file's name without its trailing rank, pid, hash and kind.
std::string stageOfTraceName(const trace::Path& file);

}  // namespace stagescope::dftracer
