// The trace reader's public face in C++.
#pragma once

#include "model/trace/stream.h"

namespace stagescope::trace {

/// Trace files and folders, read as if joined in order. It may be shared between threads, and its streams may
/// outlive it. Members throw Failure for input that cannot be read and UsageError for a bad request.
class Reader {
public:
    explicit Reader(const std::vector<Path>& paths, const IndexOptions& options = {})
        : files_(openTraces(paths, options)) {}

    [[nodiscard]] const std::vector<TraceFilePtr>& files() const { return files_; }

    /// These three make a first pass if there has been none.
    [[nodiscard]] std::uint64_t lineCount() const { return total(&Index::lines); }
    [[nodiscard]] std::uint64_t byteCount() const { return total(&Index::bytes); }
    [[nodiscard]] std::vector<Problem> problems() const;

    [[nodiscard]] Stream stream(const StreamConfig& config, Progress* progress = nullptr) const {
        return {files_, config, progress};
    }

    /// Calls back on this thread, in order, until the callback returns false. Lines come without their ends.
    void forEachLine(StreamConfig config, const std::function<bool(std::string_view line)>& use) const;

    /// The same for the lines that are events. An Event is valid only during its call.
    void forEachEvent(const StreamConfig& config, const std::function<bool(const Event&)>& use) const;

private:
    [[nodiscard]] std::uint64_t total(std::uint64_t Index::* count) const;

    std::vector<TraceFilePtr> files_;
};

}  // namespace stagescope::trace
