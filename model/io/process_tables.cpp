#include "model/io/process_tables.h"

#include <map>
#include <set>

#include "model/base/names.h"
#include "model/io/columns.h"

namespace stagescope::io {
namespace {

using columns::ioCalls;
using columns::ioSeconds;

Interval clipped(Interval span, const Traces& traces) {
    return traces.interval ? span.within(*traces.interval) : span;
}

Column asDetail(Column column) {
    column.detail = true;
    return column;
}

std::vector<Column> summaryColumns() {
    return {columns::processes,
            columns::processTime,
            ioSeconds,
            ioCalls,
            columns::bytesRead,
            columns::bytesWritten,
            columns::metadataShare,
            asDetail(columns::bytes),
            asDetail(columns::elapsed),
            asDetail({"bandwidth", "Bandwidth", Unit::BytesPerSecond,
                      "Bytes read and written, divided by the elapsed time."}),
            asDetail({"hosts", "Hosts", Unit::Count, "Machines that the traced processes ran on."}),
            asDetail({"files", "Files", Unit::Count, "Paths that an I/O call named."})};
}

std::vector<Cell> summaryCells(const Traces& traces) {
    Traffic traffic;
    TextMap<bool> files;
    traces.forEachCost([&](const StagedTrace& part, const Cost& cost) {
        const Kind kind = part.catalogue().operations[cost.operation].kind;
        if (!isIo(kind)) return;
        traffic.add(kind, cost);
        if (cost.file != none) files[part.fileName(cost.file)] = true;
    });
    std::map<std::string_view, Interval> processes;  // one process can have several traces
    std::set<std::string_view> hosts;
    traces.forEachProcess([&](const StagedTrace& part, Id id) {
        processes[part.processKeys[id]].cover(part.catalogue().processes[id].span);
        hosts.insert(part.catalogue().processes[id].host);
    });
    if (processes.empty()) return {std::int64_t{0}};
    hosts.erase("");
    double processSeconds = 0;
    for (const auto& [key, span] : processes) processSeconds += clipped(span, traces).seconds();
    const double elapsed = clipped(traces.span(), traces).seconds();
    const bool namesNoFile = files.empty() && traffic.all.calls + traffic.all.uncounted > 0;
    return {std::ssize(processes),
            processSeconds,
            inSeconds(traffic.all.time),
            callCount(traffic.all),
            byteCount(traffic.reads),
            byteCount(traffic.writes),
            quotient(traffic.metadataTime, traffic.all.time),
            byteCount(traffic.all),
            elapsed,
            bytesPerSecond(traffic.all, elapsed),
            hosts.empty() ? Cell() : Cell(std::ssize(hosts)),
            namesNoFile ? Cell() : Cell(std::ssize(files))};
}

Cell startOf(const std::string& time) {
    return time.empty() ? Cell() : Cell(time);
}

}  // namespace

Table totalsTable(const Traces& traces) {
    Table table(summaryColumns());
    table.addRow("", summaryCells(traces));
    return table;
}

Table stagesTable(const Traces& traces, const std::vector<std::string>& stagesInOrder) {
    std::vector<Column> heading = summaryColumns();
    heading.insert(heading.begin(), {columns::stage, columns::started});
    Table table(std::move(heading));
    table.linkView = "stages";
    table.whyEmpty = "No process is ticked.";
    for (const std::string& name : stagesInOrder) {
        const Traces stage = traces.ofStage(name);
        if (stage.slices.empty()) continue;
        const std::string started = localTimeOf(stage.span().begin);
        std::vector<Cell> cells = summaryCells(stage);
        cells.insert(cells.begin(), {name, startOf(started)});
        table.addRow(name, cells);
    }
    return table;
}

Table processesTable(const Traces& traces, const Focus& focus) {
    struct Row {
        std::string_view stage;
        TracedProcess process;
        Traffic traffic;
    };
    std::map<std::string_view, Row> rows;
    traces.forEachProcess([&](const StagedTrace& part, Id id) {
        const TracedProcess& process = part.catalogue().processes[id];
        Row& row = rows.try_emplace(part.processKeys[id], Row{part.stage, process}).first->second;
        row.process.span.cover(process.span);
        row.process.rank = std::max(row.process.rank, process.rank);
    });
    traces.forEachCost([&](const StagedTrace& part, const Cost& cost) {
        const Kind kind = part.catalogue().operations[cost.operation].kind;
        if (isIo(kind) && focus.admits(part, cost))
            rows[part.processKeys[cost.process]].traffic.add(kind, cost);
    });
    const bool hasRanks =
        std::any_of(rows.begin(), rows.end(), [](const auto& row) { return row.second.process.rank >= 0; });
    Table table({columns::stage,
                 columns::host,
                 columns::pid,
                 {.name = "rank",
                  .title = "Rank",
                  .unit = Unit::Id,
                  .meaning = "Its rank in a parallel job.",
                  .detail = !hasRanks},
                 columns::started,
                 columns::processTime,
                 ioSeconds,
                 ioCalls,
                 columns::bytesRead,
                 columns::bytesWritten});
    table.sortByDefault("io_seconds");
    table.linkView = focus == Focus() ? "processes" : "events";
    for (const auto& [key, row] : rows) {
        if (focus != Focus() &&
            row.traffic.all.calls + row.traffic.all.uncounted + row.traffic.all.bytes == 0)
            continue;
        Focus narrower = focus;
        narrower.process = key;
        const TracedProcess& process = row.process;
        table.addRow(focus == Focus() ? std::string(key) : narrower.key(),
                     {row.stage, process.host, process.pid, process.rank >= 0 ? Cell(process.rank) : Cell(),
                      startOf(localTimeOf(process.span.begin)),
                      process.span == Interval() ? Cell() : Cell(clipped(process.span, traces).seconds()),
                      inSeconds(row.traffic.all.time), callCount(row.traffic.all),
                      byteCount(row.traffic.reads), byteCount(row.traffic.writes)});
    }
    return table;
}

}  // namespace stagescope::io
