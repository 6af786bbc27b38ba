#include "model/io/events.h"

#include <algorithm>

#include "model/io/chunk_calls.h"
#include "model/io/nesting.h"

namespace stagescope::io {
namespace {

using trace::Slot;

struct LineNumbers : trace::ChunkSink {
    std::vector<std::uint32_t> numbers;
    void add(const trace::Line& line, const trace::Event* /*event*/) override {
        numbers.push_back(line.number);
    }
};

std::vector<std::uint32_t> linesMatching(const Trace& trace, const trace::QueryPtr& query,
                                         Progress& progress) {
    static const trace::QueryPtr anyEvent = trace::Query::parse("not name in []");
    std::vector<std::uint32_t> lines;
    trace::Scan scan({{trace.file},
                      {},
                      query ? query : anyEvent,
                      false,
                      [] { return std::make_unique<LineNumbers>(); },
                      &progress});
    while (const auto sink = scan.next()) {
        const auto& numbers = static_cast<LineNumbers&>(*sink).numbers;
        lines.insert(lines.end(), numbers.begin(), numbers.end());
    }
    return lines;
}

std::vector<std::uint32_t> linesInFocus(const Profile& profile, const Profile::Slice& slice,
                                        const Focus& focus, Progress& progress) {
    const Part& part = *slice.part;
    const auto keyOf = [](const Cost& cost) {
        return IdKey{{cost.process, cost.operation, cost.file, cost.caller}};
    };
    IdKeyMap<bool> admitted;
    for (const Cost& cost : slice.totals->costs) {
        if (slice.counts[cost.process] && focus.admits(part, cost)) admitted[keyOf(cost)];
    }
    std::vector<std::uint32_t> lines;
    if (admitted.empty()) return lines;
    forEachCall(part.catalogue(), part.trace->calls(&progress), [&](const PlacedCall& placed) {
        const Call& call = *placed.call;
        const Context& context = *placed.context;
        if (profile.interval && !profile.interval->holds(call.start)) return;
        if (focus.sizeBand && (call.bytes < 0 || context.count == 0 ||
                               sizeBandNames[sizeBandOf(perCall(call.bytes, context))] != *focus.sizeBand))
            return;
        if (admitted.contains(keyOf({context.process, context.operation, context.file, placed.caller})))
            lines.push_back(call.line);
    });
    std::sort(lines.begin(), lines.end());
    return lines;
}

/// Inflates only the chunks that hold the places, which must be in order.
void forEachEventAt(const Profile& profile, std::span<const EventPlace> places, const auto& visit) {
    trace::EventParser parser;
    while (!places.empty()) {
        const Part& part = *profile.slices[places.front().slice].part;
        const trace::TraceFilePtr& file = part.trace->file;
        trace::ensureIndexes({file});
        const trace::IndexPtr index = file->index();
        const auto chunk = std::partition_point(
            index->chunks.begin(), index->chunks.end(),
            [&](const trace::Chunk& c) { return c.firstLine + c.lines <= places.front().line; });
        if (chunk == index->chunks.end())
            throw Failure(file->path(), "has changed since it was opened; open it again");
        const trace::Buffer buffer = std::make_shared<trace::BufferPool>(file->chunkBytes())->take();
        file->readChunk(*index, *chunk, buffer.get());
        std::string_view rest(buffer.get() + chunk->linesBegin, buffer.get() + chunk->linesEnd);
        for (EventPlace here{places.front().slice, static_cast<std::uint32_t>(chunk->firstLine)};
             !rest.empty() && !places.empty(); ++here.line) {
            const std::string_view line = rest.substr(0, std::min(rest.find('\n'), rest.size() - 1) + 1);
            rest.remove_prefix(line.size());
            if (here != places.front()) continue;
            if (parser.parsePadded(line) == trace::EventParser::Result::Event)
                visit(part, here.line, parser.event());
            places = places.subspan(1);
        }
    }
}

/// By the latest definition before the line.
std::string_view nameBehind(const Part& part, char kind, const trace::Value& hash, std::uint32_t line) {
    const std::string text = hashText(hash);
    const auto& definitions = part.catalogue().definitions;
    std::string_view name;
    for (Id id = 0; hash && id < definitions.size(); ++id) {
        if (definitions[id].kind == kind && definitions[id].line <= line && definitions[id].hash == text)
            name = part.fileNames[id];
    }
    return name;
}

Cell cellOf(const trace::Value& value) {
    return value.isNumber() ? Cell(value.integer()) : Cell();
}

}  // namespace

std::vector<EventPlace> findEvents(const Profile& profile, const Focus& focus, std::string_view query,
                                   Progress& progress) {
    const trace::QueryPtr parsed = trace::Query::parse(query);
    std::vector<EventPlace> places;
    for (std::uint32_t i = 0; i < profile.slices.size(); ++i) {
        const Profile::Slice& slice = profile.slices[i];
        const bool narrowed = focus != Focus() || profile.interval ||
                              std::count(slice.counts.begin(), slice.counts.end(), false) > 0;
        std::vector<std::uint32_t> lines = narrowed ? linesInFocus(profile, slice, focus, progress)
                                                    : linesMatching(*slice.part->trace, parsed, progress);
        if (narrowed && parsed && !lines.empty()) {
            const auto matching = linesMatching(*slice.part->trace, parsed, progress);
            std::erase_if(lines, [&](std::uint32_t line) {
                return !std::binary_search(matching.begin(), matching.end(), line);
            });
        }
        if (places.empty()) places.reserve(lines.size());
        for (const std::uint32_t line : lines) places.push_back({i, line});
    }
    return places;
}

Table eventsTable(const Profile& profile, std::span<const EventPlace> places, std::int64_t origin) {
    Table table({{"start", "Start (s)", Unit::Instant, "Seconds since the run's first traced event."},
                 {"seconds", "Time", Unit::Seconds, "How long it took."},
                 {"cat", "Category", Unit::Text, "POSIX and STDIO are I/O; dftracer is the tracer's own."},
                 {"name", "Call", Unit::Text, "The function that was called, or the kind of metadata."},
                 {"ret", "Result", Unit::Count,
                  "What it returned: bytes for a read or a write, negative for a failure."},
                 {"pid", "Process", Unit::Id, "Its process id."},
                 {"line", "Line", Unit::Id, "Its line in its trace."},
                 {"file", "File", Unit::Text, "The file that it acted on, or what metadata defines."}});
    forEachEventAt(profile, places, [&](const Part& part, std::int64_t line, const trace::Event& event) {
        const auto unit = static_cast<long double>(part.catalogue().nanosecondsPerUnit);
        const auto seconds = [&](const trace::Value& time, std::int64_t zero) {
            return time.isNumber() ? Cell(static_cast<double>((time.integer() * unit - zero) / 1e9L))
                                   : Cell();
        };
        std::string_view file = nameBehind(part, 'F', event[Slot::Fhash], line);
        if (file.empty()) file = event.arg(event[Slot::Ts] ? "fname" : "name").text();
        table.addRow(
            "", {seconds(event[Slot::Ts], origin), seconds(event[Slot::Dur], 0), event[Slot::Cat].text(),
                 event[Slot::Name].text(), cellOf(event[Slot::Ret]), cellOf(event[Slot::Pid]), line, file});
    });
    return table;
}

Table eventFields(const Profile& profile, EventPlace place) {
    Table table({{"field", "Field", Unit::Text, "As a query names it.", true},
                 {"value", "Value", Unit::Text, "As stored; for a hash, the name behind it comes first."}});
    forEachEventAt(
        profile, {&place, 1}, [&](const Part& part, std::uint32_t line, const trace::Event& event) {
            const auto add = [&](const std::string& field, std::string_view key, const trace::Value& value) {
                const char kind = key == "fhash" || key == "cwd" ? 'F'
                                  : key == "hhash"               ? 'H'
                                  : key.ends_with("_hash")       ? 'S'
                                                                 : '\0';
                const std::string name(nameBehind(part, kind, value, line));
                table.addRow(field,
                             {field, name.empty() ? value.display() : name + " (" + value.display() + ")"});
            };
            for (const auto& [key, value] : event.fields) {
                if (key != "args") add(std::string(key), key, value);
            }
            for (const auto& [key, value] : event.args) add("args." + std::string(key), key, value);
            table.addRow("trace", {"(trace)", part.trace->file->path().filename().string() + ":" +
                                                  std::to_string(line)});
        });
    return table;
}

}  // namespace stagescope::io
