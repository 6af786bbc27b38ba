#include "model/trace/reader.h"

namespace stagescope::trace {

std::uint64_t Reader::total(std::uint64_t Index::* count) const {
    ensureIndexes(files_);
    std::uint64_t sum = 0;
    for (const TraceFilePtr& file : files_) sum += (*file->index()).*count;
    return sum;
}

std::vector<Problem> Reader::problems() const {
    ensureIndexes(files_);
    std::vector<Problem> all;
    for (const TraceFilePtr& file : files_) {
        const std::vector<Problem> found = file->index()->problems(file->path());
        all.insert(all.end(), found.begin(), found.end());
    }
    return all;
}

void Reader::forEachLine(StreamConfig config, const std::function<bool(std::string_view)>& use) const {
    if (config.type() != StreamType::LinesInBytes) config.type(StreamType::Line);
    for (Stream lines = stream(config); !lines.done();) {
        std::string_view line = lines.next();
        if (line.ends_with('\n')) line.remove_suffix(1);
        if (!use(line)) return;
    }
}

void Reader::forEachEvent(const StreamConfig& config, const std::function<bool(const Event&)>& use) const {
    EventParser parser;
    forEachLine(config, [&](std::string_view line) {
        return parser.parsePadded(line) != EventParser::Result::Event || use(parser.event());
    });
}

}  // namespace stagescope::trace
