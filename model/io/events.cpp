#include "model/io/events.h"

#include <algorithm>
#include <utility>

#include "model/base/names.h"
#include "model/io/nesting.h"
#include "model/table/arrange.h"
#include "model/trace/raw_text.h"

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
    // A scan with no query would also give the lines that are not events.
    static const trace::QueryPtr anyEvent = trace::Query::parse("name is missing or name is not missing");
    std::vector<std::uint32_t> lines;
    trace::Scan scan({trace.files,
                      {},
                      query ? query : anyEvent,
                      false,
                      [] { return std::make_unique<LineNumbers>(); },
                      &progress});
    while (const auto sink = scan.next()) {
        for (const std::uint32_t number : static_cast<LineNumbers&>(*sink).numbers)
            lines.push_back(trace.linesBefore[sink->file] + number);
    }
    return lines;
}

std::vector<std::uint32_t> linesInFocus(const Traces& traces, const Traces::Slice& slice, const Focus& focus,
                                        Progress& progress) {
    const StagedTrace& part = *slice.part;
    const auto keyOf = [](const Cost& cost) {
        return IdKey{{cost.process, cost.operation, cost.file, cost.caller}};
    };
    IdKeyMap<bool> admitted;
    for (const Cost& cost : slice.totals->costs) {
        if (slice.isTicked[cost.process] && focus.admits(part, cost)) admitted[keyOf(cost)] = true;
    }
    std::vector<std::uint32_t> lines;
    if (admitted.empty()) return lines;
    forEachCall(part.catalogue(), part.trace->calls(&progress), [&](const PlacedCall& placed) {
        const Call& call = *placed.call;
        const Context& context = *placed.context;
        if (traces.interval && !traces.interval->holds(call.start)) return;
        if (const auto band = sizeBandOf(call, context);
            focus.sizeBand && (!band || sizeBandKey(*band) != *focus.sizeBand))
            return;
        const auto admits = [&](Id file) {
            return admitted.contains(keyOf({context.process, context.operation, file, placed.caller}));
        };
        if (admits(context.file) ||
            (part.catalogue().operations[context.operation].copies && admits(context.otherFile)))
            lines.push_back(call.line);
    });
    std::sort(lines.begin(), lines.end());
    return lines;
}

/// The file that holds a line of a trace, and the number of lines in the files before it.
std::pair<trace::TraceFilePtr, std::uint32_t> fileOfLine(const Trace& trace, std::uint32_t line) {
    const auto after = std::lower_bound(trace.linesBefore.begin(), trace.linesBefore.end(), line);
    return {trace.files[after - trace.linesBefore.begin() - 1], *std::prev(after)};
}

/// Inflates only the chunks that hold the places, which must be in order.
void forEachEventAt(const Traces& traces, std::span<const EventPlace> places, const auto& visit) {
    trace::EventParser parser;
    while (!places.empty()) {
        const StagedTrace& part = *traces.slices[places.front().slice].part;
        const auto [file, linesBefore] = fileOfLine(*part.trace, places.front().line);
        const std::uint32_t wanted = places.front().line - linesBefore;
        trace::ensureIndexes({file});
        const trace::IndexPtr index = file->index();
        const auto chunk =
            std::partition_point(index->chunks.begin(), index->chunks.end(),
                                 [&](const trace::Chunk& c) { return c.firstLine + c.lines <= wanted; });
        if (chunk == index->chunks.end())
            throw Failure(file->path(), "has changed since it was opened; open it again");
        const trace::Buffer buffer = std::make_shared<trace::BufferPool>(file->chunkBytes())->take();
        file->readChunk(*index, *chunk, buffer.get());
        std::string_view rest(buffer.get() + chunk->linesBegin, buffer.get() + chunk->linesEnd);
        for (EventPlace here{places.front().slice,
                             static_cast<std::uint32_t>(linesBefore + chunk->firstLine)};
             !rest.empty() && !places.empty(); ++here.line) {
            const std::string_view fromHere = rest;
            rest.remove_prefix(trace::firstLine(rest).size());
            if (here != places.front()) continue;
            if (parser.parsePadded(trace::firstRecord(fromHere)) == trace::EventParser::Result::Event)
                visit(part, here.line, parser.event());
            places = places.subspan(1);
        }
    }
}

/// The names behind the hashes of traces.
class HashNames {
public:
    /// By the latest definition before the line.
    std::string_view find(const StagedTrace& part, char kind, const trace::Value& hash, std::uint32_t line) {
        const auto& definitions = part.catalogue().definitions;
        if (std::exchange(part_, &part) != &part) {
            byHash_.clear();
            for (Id id = 0; id < definitions.size(); ++id) byHash_[definitions[id].hash].push_back(id);
        }
        const auto found = hash ? byHash_.find(hash.display()) : byHash_.end();
        if (found == byHash_.end()) return {};
        for (const Id id : std::views::reverse(found->second)) {
            if (definitions[id].kind == kind && definitions[id].line <= line) return part.fileNames[id];
        }
        return {};
    }

private:
    const StagedTrace* part_ = nullptr;
    TextMap<std::vector<Id>> byHash_;
};

/// As Definition::kind has it; NUL for a field that holds no hash.
char kindOfHashIn(std::string_view field) {
    if (field == "fhash" || field == "cwd") return 'F';
    if (field == "hhash") return 'H';
    return field.ends_with("_hash") ? 'S' : '\0';
}

Cell cellOf(const trace::Value& value) {
    return value.isNumber() ? Cell(value.integer()) : Cell();
}

}  // namespace

std::vector<EventPlace> findEvents(const Traces& traces, const Focus& focus, std::string_view query,
                                   Progress& progress) {
    const trace::QueryPtr parsed = trace::Query::parse(query);
    std::vector<EventPlace> places;
    for (std::uint32_t i = 0; i < traces.slices.size(); ++i) {
        const Traces::Slice& slice = traces.slices[i];
        const bool narrowed = focus != Focus() || traces.interval ||
                              std::count(slice.isTicked.begin(), slice.isTicked.end(), false) > 0;
        std::vector<std::uint32_t> lines = narrowed ? linesInFocus(traces, slice, focus, progress)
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

Table eventsTable(const Traces& traces, std::span<const EventPlace> places, std::int64_t origin) {
    if (!std::ranges::is_sorted(places)) {
        std::vector<EventPlace> asStored(places.begin(), places.end());
        std::ranges::sort(asStored);
        RowOrder rows;
        for (const EventPlace& place : places)
            rows.push_back(std::ranges::lower_bound(asStored, place) - asStored.begin());
        return subtable(eventsTable(traces, asStored, origin), rows);
    }
    HashNames names;
    Table table({{"start", "Start (s)", Unit::Instant, "Seconds since the run began."},
                 {"seconds", "Time", Unit::Seconds, "How long it took."},
                 {"cat", "Category", Unit::Text, "POSIX and STDIO are I/O; dftracer is the tracer's own."},
                 {"name", "Call", Unit::Text, "The function that was called, or the kind of metadata."},
                 {"ret", "Result", Unit::Count,
                  "What it returned: bytes for a read or a write, negative for a failure."},
                 {"pid", "Process", Unit::Id, "Its process id."},
                 {"line", "Line", Unit::Id, "Its line in its trace."},
                 {"file", "File", Unit::Text, "The file that it acted on, or what metadata defines."}});
    forEachEventAt(
        traces, places, [&](const StagedTrace& part, std::int64_t line, const trace::Event& event) {
            const auto unit = static_cast<long double>(part.catalogue().nanosecondsPerUnit);
            const auto seconds = [&](const trace::Value& time, std::int64_t zero) {
                return time.isNumber() ? Cell(static_cast<double>((time.integer() * unit - zero) / 1e9L))
                                       : Cell();
            };
            std::string_view file = names.find(part, 'F', event[Slot::Fhash], line);
            if (file.empty()) file = event.arg(event[Slot::Ts] ? "fname" : "name").text();
            const bool isOnAxis = !isCalendarTime(origin) || event[Slot::Ts].integer() * unit > origin / 2.0L;
            table.addRow("",
                         {isOnAxis ? seconds(event[Slot::Ts], origin) : Cell(), seconds(event[Slot::Dur], 0),
                          event[Slot::Cat].text(), event[Slot::Name].text(), cellOf(event[Slot::Ret]),
                          cellOf(event[Slot::Pid]), line - fileOfLine(*part.trace, line).second, file});
        });
    if (table.rowCount() != places.size())
        throw Failure("A trace has changed since it was opened; open it again");
    return table;
}

Table eventFields(const Traces& traces, EventPlace place) {
    Table table({{"field", "Field", Unit::Text, "As a query names it.", true},
                 {"value", "Value", Unit::Text, "As stored; for a hash, the name behind it comes first."}});
    HashNames names;
    forEachEventAt(
        traces, {&place, 1}, [&](const StagedTrace& part, std::uint32_t line, const trace::Event& event) {
            const auto add = [&](const std::string& field, std::string_view key, const trace::Value& value) {
                const std::string name(names.find(part, kindOfHashIn(key), value, line));
                table.addRow(field,
                             {field, name.empty() ? value.display() : name + " (" + value.display() + ")"});
            };
            for (const auto& [key, value] : event.fields) {
                if (key != "args") add(std::string(key), key, value);
            }
            for (const auto& [key, value] : event.args) add("args." + std::string(key), key, value);
            const auto [file, linesBefore] = fileOfLine(*part.trace, line);
            table.addRow("trace", {"(trace)", file->path().filename().string() + ":" +
                                                  std::to_string(line - linesBefore)});
        });
    return table;
}

}  // namespace stagescope::io
