#include "model/io/process_tables.h"

#include <map>
#include <set>

#include "model/base/names.h"
#include "model/daffodil/columns.h"
#include "model/io/columns.h"

namespace stagescope::io {
namespace {

const Column ioSeconds = columns::sum(
    "io_seconds", "Time in I/O", Unit::Seconds,
    "Time in I/O calls, added over threads. It overlaps the time in Daf, so the two must not be added.",
    true);
const Column ioCalls =
    columns::sum("io_calls", "I/O calls", Unit::Count, "Calls to POSIX and STDIO file functions.");

Interval clipped(Interval span, const Profile& profile) {
    if (profile.interval)
        span = {std::max(span.begin, profile.interval->begin), std::min(span.end, profile.interval->end)};
    return span;
}

Column asDetail(Column column) {
    column.detail = true;
    return column;
}

std::vector<Column> summaryColumns() {
    return {daffodil::columns::processes,
            daffodil::columns::processTime,
            ioSeconds,
            ioCalls,
            columns::bytesRead,
            columns::bytesWritten,
            columns::metadataShare,
            asDetail(columns::bytes),
            asDetail(daffodil::columns::elapsed),
            asDetail({"bandwidth", "Bandwidth", Unit::BytesPerSecond,
                      "Bytes read and written, divided by the elapsed time."}),
            asDetail({"hosts", "Hosts", Unit::Count, "Machines that the traced processes ran on."}),
            asDetail({"files", "Files", Unit::Count, "Paths that an I/O call named."})};
}

std::vector<Cell> summaryCells(const Profile& profile) {
    Traffic traffic;
    TextMap<bool> files;
    profile.forEachCost([&](const Part& part, const Cost& cost) {
        const Kind kind = part.catalogue().operations[cost.operation].kind;
        if (!isIo(kind)) return;
        traffic.add(kind, cost);
        if (cost.file != none) files[part.fileName(cost.file)];
    });
    std::map<std::string_view, Interval> processes;  // one process can have several traces
    std::set<std::string_view> hosts;
    profile.forEachProcess([&](const Part& part, Id id) {
        processes[part.processKeys[id]].cover(part.catalogue().processes[id].span);
        hosts.insert(part.catalogue().processes[id].host);
    });
    if (processes.empty()) return {std::int64_t{0}};
    hosts.erase("");
    double processSeconds = 0;
    for (const auto& [key, span] : processes) processSeconds += clipped(span, profile).seconds();
    const double elapsed = clipped(profile.span(), profile).seconds();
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

Table totalsTable(const Profile& profile) {
    Table table(summaryColumns());
    table.addRow("", summaryCells(profile));
    return table;
}

Table stagesTable(const Profile& profile, const std::vector<std::string>& stagesInOrder) {
    std::vector<Column> heading = summaryColumns();
    heading.insert(heading.begin(), {daffodil::columns::stage, daffodil::columns::started});
    Table table(std::move(heading));
    table.linkView = "stages";
    table.whyEmpty = "No process is ticked.";
    for (const std::string& name : stagesInOrder) {
        const Profile stage = profile.ofStage(name);
        if (stage.slices.empty()) continue;
        const std::string started = localTimeOf(stage.span().begin);
        std::vector<Cell> cells = summaryCells(stage);
        cells.insert(cells.begin(), {name, startOf(started)});
        table.addRow(name, cells);
    }
    return table;
}

Table processesTable(const Profile& profile, const Focus& focus) {
    struct Row {
        std::string_view stage;
        Process process;
        Traffic traffic;
    };
    std::map<std::string_view, Row> rows;
    profile.forEachProcess([&](const Part& part, Id id) {
        const Process& process = part.catalogue().processes[id];
        Row& row = rows.try_emplace(part.processKeys[id], Row{part.stage, process}).first->second;
        row.process.span.cover(process.span);
        row.process.rank = std::max(row.process.rank, process.rank);
    });
    profile.forEachCost([&](const Part& part, const Cost& cost) {
        const Kind kind = part.catalogue().operations[cost.operation].kind;
        if (isIo(kind) && focus.admits(part, cost))
            rows[part.processKeys[cost.process]].traffic.add(kind, cost);
    });
    const bool hasRanks =
        std::any_of(rows.begin(), rows.end(), [](const auto& row) { return row.second.process.rank >= 0; });
    Table table({daffodil::columns::stage,
                 daffodil::columns::host,
                 daffodil::columns::pid,
                 {.name = "rank",
                  .title = "Rank",
                  .unit = Unit::Id,
                  .meaning = "Its rank in a parallel job.",
                  .detail = !hasRanks},
                 daffodil::columns::started,
                 daffodil::columns::processTime,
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
        const Process& process = row.process;
        table.addRow(focus == Focus() ? std::string(key) : narrower.key(),
                     {row.stage, process.host, process.pid, process.rank >= 0 ? Cell(process.rank) : Cell(),
                      startOf(localTimeOf(process.span.begin)),
                      process.span == Interval() ? Cell() : Cell(clipped(process.span, profile).seconds()),
                      inSeconds(row.traffic.all.time), callCount(row.traffic.all),
                      byteCount(row.traffic.reads), byteCount(row.traffic.writes)});
    }
    return table;
}

}  // namespace stagescope::io
