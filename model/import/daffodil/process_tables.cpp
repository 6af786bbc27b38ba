#include "model/import/daffodil/process_tables.h"

#include <algorithm>

#include "model/import/daffodil/columns.h"

namespace stagescope::daffodil {
namespace {

// From Daffodil's manual.
constexpr double overheadPerCall = 3e-6;
constexpr double overheadPerTable = 15e-6;

using columns::inDaf;
using columns::processTime;
using columns::started;
using columns::status;

const Column dafShare{"daf_share", "In Daf", Unit::Share, "Time in Daf as a part of the process time."};

std::vector<Column> summaryColumns() {
    return {
        columns::processes,
        processTime,
        inDaf,
        dafShare,
        columns::calls,
        columns::tables,
        {.name = "other_seconds",
         .title = "Rest of process time",
         .unit = Unit::Seconds,
         .meaning = "Process time outside calls to Daf: the program's own code, waiting, and the profiler.",
         .additive = true,
         .detail = true},
        {.name = "overhead_seconds",
         .title = "Overhead (est.)",
         .unit = Unit::Seconds,
         .meaning = "An estimate of the process time the profiler took: 3 µs a call and 15 µs a new table. "
                    "It is not part of the time in Daf.",
         .additive = true},
        status};
}

std::vector<Cell> summaryCells(const Profile& profile, std::string_view statusText) {
    if (profile.merged->processes.empty()) return {std::int64_t{0}};
    const double processSeconds = profile.processSeconds();
    const double dafSeconds = profile.dafSeconds();
    return {std::ssize(profile.merged->processes),
            processSeconds,
            dafSeconds,
            quotient(dafSeconds, processSeconds),
            profile.calls(),
            profile.tables(),
            std::max(0.0, processSeconds - dafSeconds),
            overheadPerCall * profile.calls() + overheadPerTable * profile.tables(),
            statusText};
}

}  // namespace

Table totalsTable(const Profile& profile) {
    std::vector<Column> heading = summaryColumns();
    const std::string statusText = statusOf(profile.caveats);
    std::vector<Cell> cells = summaryCells(profile, statusText);
    Table table(std::move(heading));
    table.addRow("", cells);
    return table;
}

Table stagesTable(const Profile& profile) {
    std::vector<Column> heading = summaryColumns();
    heading.back().detail = profile.caveats.empty();
    heading.insert(heading.begin(), {columns::stage, started});
    Table table(std::move(heading));
    table.linkView = "stages";
    table.whyEmpty = "No process is ticked.";
    for (const Profile& stage : profile.eachStage()) {
        const auto& processes = stage.merged->processes;
        std::string_view first = stage.name(processes.front().started);
        for (const ProcessRow& process : processes) first = std::min(first, stage.name(process.started));
        const auto name = stage.name(stage.stages.front());
        const std::string statusText = statusOf(stage.caveats);
        std::vector<Cell> cells = summaryCells(stage, statusText);
        cells.insert(cells.begin(), {name, first});
        table.addRow(name, cells);
    }
    return table;
}

std::string processKey(const ProcessRow& process, const Names& names) {
    return rowKey({names[process.stage], names[process.host], std::to_string(process.pid.value),
                   names[process.started], std::to_string(process.namesake)});
}

Table processesTable(std::span<const ProcessEntry> processes, const Names& names) {
    Column ownStatus = status;
    ownStatus.detail = std::all_of(processes.begin(), processes.end(),
                                   [](const ProcessEntry& entry) { return entry.part->caveats.empty(); });
    Table table(
        {columns::stage,
         columns::host,
         columns::pid,
         started,
         columns::meaning(processTime, "From the start of profiling to its end."),
         columns::meaning(inDaf, inDaf.meaning + " Not known where a combined file adds processes together."),
         dafShare,
         columns::calls,
         {"python", "Python", Unit::Text, "The version of Python it ran on."},
         {"daffodil", "Daffodil", Unit::Text, "The version of Daffodil it used."},
         ownStatus,
         {.name = "file", .title = "File", .meaning = "The file its figures come from.", .detail = true}});
    table.sortByDefault("seconds");
    table.linkView = "processes";
    for (const auto& [part, process, dafSeconds, calls, key] : processes) {
        table.addRow(
            key.empty() ? processKey(*process, names) : std::string(key),
            {names[process->stage], names[process->host], process->pid.value, names[process->started],
             process->seconds, dafSeconds ? Cell(*dafSeconds) : Cell(),
             dafSeconds ? quotient(*dafSeconds, process->seconds) : Cell(), calls ? Cell(*calls) : Cell(),
             names[process->python], key.empty() ? Cell(names[process->daffodil]) : Cell(),
             statusOf(caveatsOfStage(part->caveats, process->stage)), part->file.filename().string()});
    }
    return table;
}

}  // namespace stagescope::daffodil
