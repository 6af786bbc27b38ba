#include "model/run/tally/process_tables.h"

#include <algorithm>

#include "model/run/spelling.h"
#include "model/run/tally/columns.h"

namespace stagescope::tally {
namespace {

// From Daffodil's manual.
constexpr double overheadPerCall = 3e-6;
constexpr double overheadPerTable = 15e-6;

Column shareInTables(const TableCalls& calls) {
    const std::string tables = columns::Words(calls.isOfDaffodilAlone).tables;
    return {"daf_share", "In " + tables, Unit::Share,
            "Time in " + tables + " as a part of the process time."};
}

std::vector<Column> summaryColumns(const TableCalls& calls) {
    const columns::Words words(calls.isOfDaffodilAlone);
    return {
        columns::processes,
        columns::processTime,
        columns::inTables(calls.isOfDaffodilAlone),
        shareInTables(calls),
        columns::calls,
        columns::tables,
        {.name = "other_seconds",
         .title = "Rest of process time",
         .unit = Unit::Seconds,
         .meaning =
             "Process time outside " + words.calls + ": the program's own code, waiting, and the profiler.",
         .additive = true,
         .detail = true},
        {.name = "overhead_seconds",
         .title = "Overhead (est.)",
         .unit = Unit::Seconds,
         .meaning = "An estimate of the process time the profiler took: 3 µs a call and 15 µs a new table. "
                    "It is not part of the time in " +
                    words.tables + ".",
         .additive = true},
        columns::status};
}

std::vector<Cell> summaryCells(const TableCalls& calls, std::string_view statusText) {
    if (calls.callers.empty()) return {std::int64_t{0}};
    const double processSeconds = calls.processSeconds();
    const double seconds = calls.seconds();
    return {std::ssize(calls.callers),
            processSeconds,
            seconds,
            quotient(seconds, processSeconds),
            calls.calls(),
            calls.tables(),
            std::max(0.0, processSeconds - seconds),
            overheadPerCall * calls.calls() + overheadPerTable * calls.tables(),
            statusText};
}

}  // namespace

Table totalsTable(const TableCalls& calls) {
    const std::string statusText = statusOf(calls.caveats);
    Table table(summaryColumns(calls));
    table.addRow("", summaryCells(calls, statusText));
    return table;
}

Table stagesTable(const TableCalls& calls) {
    std::vector<Column> heading = summaryColumns(calls);
    heading.back().detail = calls.caveats.empty();
    heading.insert(heading.begin(), {columns::stage, columns::started});
    Table table(std::move(heading));
    table.linkView = "stages";
    table.whyEmpty = "No process is ticked.";
    for (const TableCalls& stage : calls.eachStage()) {
        const auto startOf = [&](const Caller* caller) { return calls.name(caller->process->started); };
        const auto name = calls.name(stage.stages.front());
        const std::string statusText = statusOf(stage.caveats);
        std::vector<Cell> cells = summaryCells(stage, statusText);
        cells.insert(cells.begin(), {name, startOf(std::ranges::min(stage.callers, {}, startOf))});
        table.addRow(name, cells);
    }
    return table;
}

Table processesTable(std::span<const Caller> callers, const TableCalls& calls) {
    Column status = columns::status;
    status.detail =
        std::ranges::all_of(callers, [](const Caller& caller) { return caller.source->caveats.empty(); });
    Column inTables = columns::inTables(calls.isOfDaffodilAlone);
    inTables.meaning += " Not known where a combined file adds processes together.";
    Table table(
        {columns::stage,
         columns::host,
         columns::pid,
         columns::started,
         columns::meaning(columns::processTime, "From the start of profiling to its end."),
         inTables,
         shareInTables(calls),
         columns::calls,
         {"python", "Python", Unit::Text, "The version of Python it ran on."},
         {"daffodil", "Daffodil", Unit::Text, "The version of Daffodil it used."},
         status,
         {.name = "file", .title = "File", .meaning = "The file its figures come from.", .detail = true}});
    table.sortByDefault("seconds");
    table.linkView = "processes";
    for (const auto& [source, process, key, seconds, count] : callers) {
        table.addRow(key,
                     {calls.name(process->stage), calls.name(process->host), process->pid,
                      calls.name(process->started), process->seconds, seconds ? Cell(*seconds) : Cell(),
                      seconds ? quotient(*seconds, process->seconds) : Cell(), count ? Cell(*count) : Cell(),
                      calls.name(process->python),
                      source->library == &libraries::daffodil ? Cell(calls.name(process->version)) : Cell(),
                      statusOf(caveatsOfStage(source->caveats, process->stage)),
                      asValidUtf8(source->file.filename())});
    }
    return table;
}

}  // namespace stagescope::tally
