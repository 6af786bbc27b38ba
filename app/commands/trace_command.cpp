// `stagescope trace` and its three subcommands.
#include <charconv>
#include <utility>

#include "app/commands/commands.h"
#include "app/terminal.h"
#include "model/base/text.h"
#include "model/trace/reader.h"

namespace stagescope {
namespace {

struct Options {
    std::vector<Path> paths;
    Path index;
    std::string lines;
    std::string bytes;
    std::string query;
    PrintOptions print;
};

/// "A:B", where either may be left out.
void parseRange(const std::string& option, const std::string& text, trace::StreamConfig& config) {
    const auto ends = split(text, ':');
    const auto refuse = [&] { throw UsageError(option + " takes A:B, A: or :B, in whole numbers."); };
    if (ends.size() != 2) refuse();
    for (const bool isEnd : {false, true}) {
        const std::string_view digits = ends[isEnd ? 1 : 0];
        std::uint64_t number = 0;
        const auto [stop, error] = std::from_chars(digits.begin(), digits.end(), number);
        if (digits.empty()) continue;
        if (error != std::errc() || stop != digits.end()) refuse();
        if (isEnd) {
            config.to(number);
        } else {
            config.from(number);
        }
    }
}

trace::StreamConfig configOf(const Options& options) {
    trace::StreamConfig config;
    if (!options.lines.empty())
        parseRange("--lines", options.lines, config.rangeType(trace::RangeType::Lines));
    if (!options.bytes.empty())
        parseRange("--bytes", options.bytes, config.rangeType(trace::RangeType::Bytes));
    return config.query(options.query);
}

trace::Reader indexed(const Options& options) {
    trace::Reader reader(options.paths, {options.index});
    ProgressLine line("Indexing");
    trace::ensureIndexes(reader.files(), &line.progress);
    return reader;
}

void reportProblems(const trace::Reader& reader) {
    for (const Problem& problem : reader.problems()) complain(problem.sentence());
}

void refuseIfNoEvents(const trace::Reader& reader) {
    const auto& files = reader.files();
    const auto hasEvents = [](const trace::TraceFilePtr& file) { return file->index()->events > 0; };
    const auto other = std::ranges::find_if(
        files, [](const trace::TraceFilePtr& file) { return file->index()->isNoTrace(); });
    if (other != files.end() && std::ranges::none_of(files, hasEvents))
        throw Failure((*other)->path(), "holds no readable event");
}

struct Counter : trace::ChunkSink {
    std::int64_t lines = 0;
    void add(const trace::Line& /*line*/, const trace::Event* /*event*/) override { ++lines; }
};

std::vector<std::int64_t> selectedLines(const trace::Reader& reader, const trace::StreamConfig& config) {
    std::vector<std::int64_t> counts(reader.files().size());
    trace::Scan scan(
        {reader.files(), config.range(), config.query(), false, [] { return std::make_unique<Counter>(); }});
    while (const auto sink = scan.next()) counts[sink->file] += static_cast<Counter&>(*sink).lines;
    return counts;
}

int runIndex(const Options& options) {
    const trace::Reader reader = indexed(options);
    reportProblems(reader);
    refuseIfNoEvents(reader);
    for (const auto& file : reader.files()) {
        if (const std::string why = file->whyIndexIsNotKept(); !why.empty())
            throw Failure(file->indexPath(), why);
    }
    print("Indexed " + counted(reader.files().size(), "file") + ", " + counted(reader.lineCount(), "line") +
          ".\n");
    return Done;
}

int runInfo(const Options& options) {
    const trace::StreamConfig config = configOf(options);
    const bool selecting = config.query() || config.range() != trace::Range();
    const trace::Reader reader = indexed(options);
    Table table(
        {{"file", "File", Unit::Text, "The trace.", true},
         {"format", "Format", Unit::Text, "Plain or gzip, by its content."},
         {"members", "Members", Unit::Count, "Gzip members."},
         {"lines", "Lines", Unit::Count, "Whole lines."},
         {"events", "Events", Unit::Count, "Lines that are JSON objects."},
         {"unreadable", "Unreadable", Unit::Count, "Lines that are neither events, blank nor brackets."},
         {"bytes", "Text", Unit::Bytes, "The uncompressed size."},
         {"compressed_bytes", "On disk", Unit::Bytes, "The file's size."},
         {"checkpoints", "Checkpoints", Unit::Count, "Places from which it can be read."},
         {"index_bytes", "Index", Unit::Bytes, "The size of its index."},
         {"status", "Status", Unit::Text, "Whole, cut, damaged or empty."},
         {.name = "selected",
          .title = "Selected",
          .unit = Unit::Count,
          .meaning = "Lines in the range that match the query.",
          .detail = !selecting}});
    const auto selected = selecting ? selectedLines(reader, config) : std::vector<std::int64_t>();
    const auto count = [](std::uint64_t number) { return static_cast<std::int64_t>(number); };
    for (const auto& file : reader.files()) {
        const trace::Index& index = *file->index();
        const char* status = !index.faults.empty() ? "damaged"
                             : index.cut           ? "cut"
                             : index.bytes == 0    ? "empty"
                             : index.isNoTrace()   ? "not a trace"
                                                   : "whole";
        table.addRow(
            file->path().native(),
            {file->path().filename().native(), index.gzip ? "gzip" : "plain", count(index.members),
             count(index.lines), count(index.events), count(index.unreadableLines), count(index.bytes),
             count(file->identity().size), std::ssize(index.chunks), count(index.storedBytes()), status,
             selecting ? selected[table.rowCount()] : count(index.lines)});
    }
    printTable(table, options.print);
    reportProblems(reader);
    refuseIfNoEvents(reader);
    return Done;
}

int runCat(const Options& options) {
    const trace::StreamConfig config = configOf(options);
    const trace::Reader reader(options.paths, {options.index});
    std::string pending;  // a query's scattered lines would otherwise take a write each
    bool lineIsOpen = false;
    for (trace::Stream lines = reader.stream(config); !lines.done();) {
        const std::string_view piece = lines.next();
        if (lineIsOpen) pending += '\n';  // a file's last line must not run into the next file's first
        lineIsOpen = !piece.ends_with('\n');
        if (pending.size() + piece.size() < (1U << 16U)) {
            pending += piece;
            continue;
        }
        print(std::exchange(pending, {}));
        print(piece);
    }
    print(pending);
    reportProblems(reader);
    return Done;
}

}  // namespace

Command traceCommand() {
    const auto options = std::make_shared<Options>();
    const Arguments files = {
        {.name = "PATH",
         .target = &options->paths,
         .help = "Traces, or folders that hold them",
         .required = true},
        {"--index", "PATH", &options->index, "Keep the index in this file or folder, not the cache"}};
    const Arguments selection = {
        {"--lines", "A:B", &options->lines, "Lines A to B, from 1 and inclusive"},
        {.name = "--bytes",
         .valueName = "A:B",
         .target = &options->bytes,
         .help = "Lines that start from byte A up to, not at, byte B",
         .excludes = "--lines"},
        {"--query", "QUERY", &options->query, R"(Events that match, as in: cat == "POSIX" and dur > 100)"}};
    return {.name = "trace",
            .help = "Index, describe or print DFTracer traces",
            .subcommands = {{"index", "Build the index, if there is no fresh one", files,
                             [options] { return runIndex(*options); }},
                            {"info", "Print each file's lines, bytes and state",
                             together({files, selection, printArguments(options->print)}),
                             [options] { return runInfo(*options); }},
                            {"cat", "Print lines exactly as stored", together({files, selection}),
                             [options] { return runCat(*options); }}}};
}

}  // namespace stagescope
