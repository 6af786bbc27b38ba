#include <algorithm>

#include "model/trace/scan.h"

namespace stagescope::trace {

std::vector<WorkItem> planWork(const std::vector<TraceFilePtr>& files, const Range& range,
                               const Query* query) {
    const auto reduced = [](std::uint64_t place, std::uint64_t passed) {
        return place - std::min(place, passed);
    };
    std::vector<WorkItem> items;
    Range rest = range;
    for (std::size_t file = 0; file < files.size(); ++file) {
        const IndexPtr index = files[file]->index();
        for (std::size_t i = 0; i < index->chunks.size(); ++i) {
            const Chunk& chunk = index->chunks[i];
            if (chunk.offset >= rest.endByte || chunk.firstLine > rest.lastLine) break;
            if (chunk.offset + chunk.size <= rest.beginByte ||
                (rest.firstLine > 1 && chunk.firstLine + chunk.lines <= rest.firstLine))
                continue;
            const auto verdict = query ? query->judge(chunk.statistics) : Query::Verdict::All;
            if (verdict != Query::Verdict::None) items.push_back({file, i, rest, verdict});
        }
        rest = {reduced(rest.firstLine, index->lines), reduced(rest.lastLine, index->lines),
                reduced(rest.beginByte, index->bytes), reduced(rest.endByte, index->bytes)};
    }
    return items;
}

}  // namespace stagescope::trace
