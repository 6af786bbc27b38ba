// One trace, as its importer gives it.
#pragma once

#include "model/io/summary.h"
#include "model/trace/scan.h"

namespace stagescope::io {

/// A trace file, summarised; or several that hold parts of one thread, read as if they were joined. Its calls
/// are read again only when something needs them.
class Trace {
public:
    virtual ~Trace() = default;

    std::vector<trace::TraceFilePtr> files;
    std::vector<std::uint32_t> linesBefore;  // for each file; a call's line counts through them all
    Catalogue catalogue;
    std::shared_ptr<const CallSums> totals;
    std::vector<Problem> problems;

    [[nodiscard]] const trace::Path& path() const { return files.front()->path(); }

    /// May be called from any thread but the UI's. Throws Failure and Cancelled.
    virtual const Calls& calls(Progress* progress) const = 0;
};

using TracePtr = std::shared_ptr<const Trace>;

}  // namespace stagescope::io
