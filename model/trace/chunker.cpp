#include "model/trace/chunker.h"

#include <algorithm>

#include "model/base/text.h"
#include "model/trace/binary.h"
#include "model/trace/raw_text.h"

namespace stagescope::trace {

namespace {

/// Counting in a byte lets the compiler take many at once, which std::count does not.
std::size_t countLineEnds(std::string_view text) {
    constexpr std::size_t block = 240;
    std::size_t total = 0;
    for (; text.size() >= block; text.remove_prefix(block)) {
        std::uint8_t ends = 0;
        for (std::size_t i = 0; i < block; ++i) ends += text[i] == '\n' ? 1 : 0;
        total += ends;
    }
    return total + std::count(text.begin(), text.end(), '\n');
}

}  // namespace

Buffer BufferPool::take() {
    const std::lock_guard lock(mutex_);
    if (spare_.empty()) spare_.push_back(std::make_unique_for_overwrite<char[]>(bufferBytes_));
    Buffer buffer(spare_.back().release(), [pool = shared_from_this()](char* used) {
        const std::lock_guard returning(pool->mutex_);
        pool->spare_.emplace_back(used);
    });
    spare_.pop_back();
    return buffer;
}

Chunk Chunker::next(char* buffer) {
    const std::size_t fresh = inflater_.read({std::copy(carry_.begin(), carry_.end(), buffer), chunkBytes_});
    const std::string_view text(buffer, carry_.size() + fresh);
    std::fill_n(buffer + text.size(), linePadding, ' ');
    atEnd_ = fresh < chunkBytes_;

    Chunk chunk{.offset = offset_, .size = text.size(), .firstLine = lines_ + 1, .linesEnd = text.size()};
    const std::size_t tailStart = text.rfind('\n') + 1;  // 0 if there is no line end
    if (inLongLine_) {
        inLongLine_ = tailStart == 0;
        chunk.linesBegin = inLongLine_ ? text.size() : text.find('\n') + 1;
    }
    const std::string_view tail = text.substr(std::max<std::size_t>(tailStart, chunk.linesBegin));
    carry_.clear();
    if (tail.size() > maxLineBytes) {
        chunk.lastLineGoesOn = inLongLine_ = true;
    } else if (!atEnd_) {
        const std::string_view lines = text.substr(0, text.size() - tail.size()).substr(chunk.linesBegin);
        const bool hasRoom = tail.size() + maxRecordBytes <= maxLineBytes;
        chunk.size = chunk.linesEnd = chunk.linesBegin + (hasRoom ? endOfWholeRecords(lines) : lines.size());
        carry_ = text.substr(chunk.size);
    } else if (inflater_.wasCut() || trimmed(tail).starts_with('{')) {
        // A last line may lack its line end, but if it is half an event, it is not a line.
        endsInStump_ = EventParser().parse(tail) == EventParser::Result::Unreadable;
        if (endsInStump_) chunk.linesEnd -= tail.size();
    }
    const std::string_view lines = text.substr(0, chunk.linesEnd).substr(chunk.linesBegin);
    chunk.lines = countLineEnds(lines) + (lines.empty() || lines.ends_with('\n') ? 0 : 1);
    offset_ += chunk.size;
    lines_ += chunk.lines;
    return chunk;
}

std::string Chunker::checkpoint() const {
    if (inflater_.position() == 0) return {};
    Encoder encode;
    encode(inflater_.checkpoint(), carry_, inLongLine_);
    return std::move(encode.bytes);
}

void Chunker::resume(std::string_view checkpoint) {
    if (checkpoint.empty()) return;
    std::string inflaterState;
    Decoder{checkpoint}(inflaterState, carry_, inLongLine_);
    if (carry_.size() > maxLineBytes) throw BadCache();
    inflater_.resume(inflaterState);
}

}  // namespace stagescope::trace
