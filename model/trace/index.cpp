#include "model/trace/index.h"

#include <fmt/core.h>

#include <bit>

#include "model/base/text.h"
#include "model/trace/binary.h"

namespace stagescope::trace {
namespace {

void transfer(auto& visit, auto& index) {
    visit(index.gzip, index.members, index.lines, index.bytes, index.events, index.unreadableLines,
          index.badLines, index.cut, index.faults, index.chunks);
}

}  // namespace

std::string Index::encode() const {
    Encoder encoder;
    transfer(encoder, *this);
    return std::move(encoder.bytes);
}

Index Index::decode(CacheEntry storage, std::uint64_t chunkBytes) {
    Index index{.storage = std::move(storage)};
    Decoder decoder(index.storage.table);
    transfer(decoder, index);
    const std::uint64_t body = index.storage.body.size();
    std::uint64_t offset = 0;
    std::uint64_t lines = 0;
    for (const Chunk& chunk : index.chunks) {
        bool sound = chunk.offset == offset && chunk.firstLine == lines + 1 &&
                     chunk.size <= chunkBytes + maxLineBytes && chunk.linesBegin <= chunk.linesEnd &&
                     chunk.linesEnd <= chunk.size && chunk.lines <= chunk.size &&
                     chunk.checkpointOffset <= body && chunk.checkpointSize <= body - chunk.checkpointOffset;
        for (const FieldStatistics& field : chunk.statistics.fields)
            sound = sound && std::popcount(field.bloom.size()) <= 1;
        if (!sound) throw BadCache();
        offset += chunk.size;
        lines += chunk.lines;
    }
    if (offset != index.bytes || lines != index.lines) throw BadCache();
    return index;
}

std::vector<Problem> Index::problems(const Path& file) const {
    std::vector<Problem> found;
    const auto add = [&](std::uint64_t line, const std::string& cause, const std::string& action) {
        found.push_back({Severity::Warning, file, static_cast<std::int64_t>(line), cause, action, true});
    };
    for (const std::string& fault : faults)
        add(0, fault, "Lines before that place are read but may be wrong");
    if (cut) {
        add(lines + 1, "the file is cut short",
            fmt::format("{} read",
                        lines == 1 ? "Its 1 whole line is" : "Its " + counted(lines, "whole line") + " are"));
    } else if (bytes == 0) {
        add(0, "the file is empty, as a process that was killed or replaced leaves it", "It adds nothing");
    }
    if (isNoTrace()) {
        add(badLines.front().number, "no line of the file is an event, so it is not a trace",
            "It adds nothing");
        return found;
    }
    for (const BadLine& line : badLines) {
        add(line.number,
            line.tooLong ? fmt::format("the line is longer than the limit of {} MiB", maxLineBytes >> 20U)
                         : "the line is not a JSON object",
            fmt::format("Passed over; the file has {}", counted(unreadableLines, "unreadable line")));
    }
    return found;
}

}  // namespace stagescope::trace
