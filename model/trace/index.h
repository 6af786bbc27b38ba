// The index that lets a trace be entered anywhere.
#pragma once

#include "model/base/problem.h"
#include "model/trace/cache.h"
#include "model/trace/statistics.h"

namespace stagescope::trace {

/// The unit of reading, pruning and parallel work. It starts at a line's start, unless that line is too long.
struct Chunk {
    std::uint64_t offset = 0;  // in the uncompressed text
    std::uint64_t size = 0;
    std::uint64_t firstLine = 1;  // of the lines that start in it
    std::uint64_t lines = 0;
    std::uint64_t linesBegin = 0, linesEnd = 0;  // where in the chunk those lie
    bool lastLineGoesOn = false;                 // into the next chunk
    std::uint32_t checksum = 0;
    std::uint64_t checkpointOffset = 0, checkpointSize = 0;  // in the index's body
    ChunkStatistics statistics;

    void members(auto& visit) {
        visit(offset, size, firstLine, lines, linesBegin, linesEnd, lastLineGoesOn, checksum,
              checkpointOffset, checkpointSize, statistics);
    }
};

struct BadLine {
    std::uint64_t number = 0;
    bool tooLong = false;

    void members(auto& visit) { visit(number, tooLong); }
};

/// What one whole pass over a file found.
struct Index {
    static constexpr std::size_t badLinesListed = 20;

    bool gzip = false;
    std::uint64_t members = 0;
    std::uint64_t lines = 0, bytes = 0, events = 0;
    std::uint64_t unreadableLines = 0;
    std::vector<BadLine> badLines;  // the first few
    bool cut = false;
    std::vector<std::string> faults;
    std::vector<Chunk> chunks;
    CacheEntry storage;

    [[nodiscard]] std::string encode() const;

    /// Throws BadCache.
    static Index decode(CacheEntry storage, std::uint64_t chunkBytes);

    [[nodiscard]] std::string_view checkpointOf(const Chunk& chunk) const {
        return storage.body.substr(chunk.checkpointOffset, chunk.checkpointSize);
    }
    [[nodiscard]] std::uint64_t storedBytes() const { return storage.body.size() + storage.table.size(); }
    [[nodiscard]] bool isNoTrace() const { return events == 0 && !badLines.empty(); }
    [[nodiscard]] std::vector<Problem> problems(const Path& file) const;
};

using IndexPtr = std::shared_ptr<const Index>;

}  // namespace stagescope::trace
