// Visits the chunks of a range in parallel, and delivers them in order.
#pragma once

#include <functional>

#include "model/base/progress.h"
#include "model/trace/query.h"
#include "model/trace/trace_file.h"

namespace stagescope::trace {

inline constexpr std::uint64_t toTheEnd = std::numeric_limits<std::uint64_t>::max();

/// Which lines are wanted. Several files count as if they were joined.
struct Range {
    std::uint64_t firstLine = 1, lastLine = toTheEnd;  // from 1, inclusive
    std::uint64_t beginByte = 0, endByte = toTheEnd;   // half-open; a line is where its first byte is

    bool operator==(const Range&) const = default;
};

struct Line {
    std::string_view text;     // as stored, with its line end
    std::uint64_t number = 0;  // in its own file
};

/// Gathers what one chunk has to give. It is filled on a pool thread and then handed over in order.
class ChunkSink {
public:
    virtual ~ChunkSink() = default;

    /// For each line that is wanted. `event` is null unless the scan asked for events.
    virtual void add(const Line& /*line*/, const Event* /*event*/) {}
    virtual void finish() {}

    std::size_t file = 0;    // its place in the scan's files
    bool endsFile = false;   // no later chunk of that file is wanted
    std::string_view bytes;  // those of the chunk in the range of bytes
    Buffer buffer;           // keeps the text alive; reset it in finish() if none is kept
};

struct ScanRequest {
    std::vector<TraceFilePtr> files;
    Range range;
    QueryPtr query;
    bool wantsEvents = false;  // then, as with a query, lines that are not events are passed over
    std::function<std::unique_ptr<ChunkSink>()> makeSink = [] { return std::make_unique<ChunkSink>(); };
    Progress* progress = nullptr;  // advanced by the files' sizes, from next()
};

/// Reads chunks on every core, a few ahead of the caller, and gives their results in order. A file that has
/// no index gets one on the way; otherwise only the chunks that the range and the query may need are read.
class Scan {
public:
    explicit Scan(ScanRequest request);
    Scan(const Scan&) = delete;
    Scan& operator=(const Scan&) = delete;
    ~Scan();

    /// Null at the end. Throws Failure and Cancelled.
    std::unique_ptr<ChunkSink> next();

private:
    class Engine;
    std::shared_ptr<Engine> engine_;
};

/// Makes a first pass over the files that have no index.
void ensureIndexes(const std::vector<TraceFilePtr>& files, Progress* progress = nullptr);

/// One chunk that may hold wanted lines.
struct WorkItem {
    std::size_t file = 0;
    std::size_t chunk = 0;
    Range range;  // in the terms of that file
    Query::Verdict verdict = Query::Verdict::Some;
};

/// The one pruning pass. Every file must have its index.
std::vector<WorkItem> planWork(const std::vector<TraceFilePtr>& files, const Range& range,
                               const Query* query);

}  // namespace stagescope::trace
