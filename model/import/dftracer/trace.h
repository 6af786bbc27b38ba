// One trace, with its cached summary.
#pragma once

#include "model/import/dftracer/summary.h"
#include "model/trace/scan.h"

namespace stagescope::dftracer {

/// A trace file, summarised; or several that hold parts of one thread, read as if they were joined. Its calls
/// are read again only when something needs them.
class Trace {
public:
    std::vector<trace::TraceFilePtr> files;
    std::vector<std::uint32_t> linesBefore;  // for each file; a call's line counts through them all
    Catalogue catalogue;
    std::shared_ptr<const CallSums> totals;
    std::vector<Problem> problems;

    [[nodiscard]] const trace::Path& path() const { return files.front()->path(); }

    /// May be called from any thread but the UI's. Throws Failure and Cancelled.
    const Calls& calls(Progress* progress = nullptr) const;

private:
    friend class TraceLoader;
    mutable std::mutex mutex_;
    mutable std::optional<Calls> calls_;
};

using TracePtr = std::shared_ptr<const Trace>;
using FileGroup = std::vector<trace::Path>;

/// A Trace for each group, from the summary cache where it is fresh, and otherwise in one parallel pass. A
/// file that cannot be read gives an empty Trace with a problem. `keepCalls` saves a second pass later, for
/// 28 bytes a call.
std::vector<TracePtr> loadTraces(const std::vector<FileGroup>& groups, Progress& progress, bool keepCalls);

/// The file's name without its trailing rank, pid, hash and kind.
std::string stageOfTraceName(const trace::Path& file);

}  // namespace stagescope::dftracer
