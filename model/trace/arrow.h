// Turns events into Arrow record batches.
#pragma once

#include "model/trace/c/stagescope_trace.h"
#include "model/trace/reader.h"

namespace stagescope::trace {

inline constexpr std::size_t maxArrowColumns = 4096;

struct ArrowOptions {
    std::size_t batchSize = 10'000;
    bool flattenObjects = false;  // args.ret as a column of its own; deeper values stay JSON text
};

/// The events of a range as record batches. A stream has one schema, so the range is read once beforehand to
/// find the columns: each is int64, uint64, double or bool if all its values fit that, and otherwise text.
void exportArrow(const Reader& reader, StreamConfig config, const ArrowOptions& options,
                 ArrowArrayStream* out);

}  // namespace stagescope::trace
