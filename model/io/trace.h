#pragma once

#include "model/io/summary.h"
#include "model/trace/scan.h"

namespace stagescope::io {

/// One trace file, summarised. Its calls are read again only when something needs them.
class Trace {
public:
    trace::TraceFilePtr file;
    Catalogue catalogue;
    std::shared_ptr<const Totals> totals;
    std::vector<Problem> problems;

    /// May be called from any thread but the UI's. Throws Failure and Cancelled.
    const Calls& calls(Progress* progress = nullptr) const;

private:
    friend class TraceLoader;
    mutable std::mutex mutex_;
    mutable std::optional<Calls> calls_;
};

using TracePtr = std::shared_ptr<const Trace>;

/// From the summary cache where it is fresh, and otherwise in one parallel pass. A file that cannot be read
/// gives an empty Trace with a problem. `keepCalls` saves a second pass later, for 32 bytes a call.
std::vector<TracePtr> loadTraces(const std::vector<trace::Path>& files, Progress& progress, bool keepCalls);

/// The file's name without its trailing rank, pid, hash and kind.
std::string stageOfTraceName(const trace::Path& file);

}  // namespace stagescope::io
