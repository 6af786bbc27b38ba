// Cuts a trace's text into chunks of whole lines.
#pragma once

#include <mutex>

#include "model/trace/index.h"
#include "model/trace/inflater.h"

namespace stagescope::trace {

/// Room for a chunk's text and the parser's padding.
using Buffer = std::shared_ptr<char[]>;

/// Hands out buffers and takes them back: fresh memory for each chunk would cost more than inflating it.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
public:
    explicit BufferPool(std::size_t chunkBytes) : bufferBytes_(chunkBytes + maxLineBytes + linePadding) {}
    Buffer take();

private:
    std::size_t bufferBytes_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<char[]>> spare_;
};

/// Cuts a file's text into chunks.
class Chunker {
public:
    Chunker(const Path& file, std::uint64_t size, std::size_t chunkBytes)
        : inflater_(file, size), chunkBytes_(chunkBytes) {}

    /// Fills a buffer of a BufferPool with the next chunk. Its statistics and checksum are left to the
    /// caller.
    Chunk next(char* buffer);
    [[nodiscard]] bool atEnd() const { return atEnd_; }

    /// From here, resume() and then next() give the coming chunk's text again.
    [[nodiscard]] std::string checkpoint() const;
    void resume(std::string_view checkpoint);

    [[nodiscard]] const Inflater& inflater() const { return inflater_; }
    [[nodiscard]] bool wasCut() const { return inflater_.wasCut() || endsInStump_; }

private:
    Inflater inflater_;
    std::size_t chunkBytes_;
    std::string carry_;  // the start of a record that the last chunk could not finish
    std::uint64_t offset_ = 0;
    std::uint64_t lines_ = 0;
    bool inLongLine_ = false;
    bool atEnd_ = false;
    bool endsInStump_ = false;
};

}  // namespace stagescope::trace
