#include "model/queries/recording_views.h"

#include "model/base/text.h"
#include "model/import/recording/figures.h"

namespace stagescope {
namespace {

using recording::RecordedProcess;

Column keyColumn(std::string name, std::string title, std::string meaning, bool isDetail = false) {
    return {.name = std::move(name),
            .title = std::move(title),
            .meaning = std::move(meaning),
            .key = true,
            .detail = isDetail};
}

Column sumColumn(std::string name, std::string title, Unit unit, std::string meaning, bool hasBar = false) {
    return {.name = std::move(name),
            .title = std::move(title),
            .unit = unit,
            .meaning = std::move(meaning),
            .additive = true,
            .bar = hasBar};
}

const Column callersColumn =
    keyColumn("callers", "Called from", "The lines of your own code that led there, innermost first.");

std::string siteOf(const RecordedProcess& process, Costs::Id path) {
    return process.costs.frameOf(path).site();
}

/// A line that recursion repeats is given once.
std::string callersOf(const RecordedProcess& process, Costs::Id path) {
    const Costs& costs = process.costs;
    std::vector<std::string> sites;
    for (Costs::Id step = costs.paths()[path].caller; step != Costs::none;
         step = costs.paths()[step].caller) {
        const std::string site = siteOf(process, step);
        if (costs.frameOf(step).kind == Costs::FrameKind::OwnCode && std::ranges::count(sites, site) == 0)
            sites.push_back(site);
    }
    return joined(sites, " ← ");
}

std::string wholePathOf(const RecordedProcess& process, std::size_t origin) {
    const Costs::Id path = process.origins[origin].path;
    const std::string callers = callersOf(process, path);
    return siteOf(process, path) + (callers.empty() ? "" : " ← " + callers);
}

/// Sums by the text of the key columns.
template <std::size_t count>
class Rows {
public:
    std::array<double, count>& operator[](const std::vector<std::string>& names) { return sums_[names]; }

    Table build(std::vector<Column> heading) const {
        Table table(std::move(heading));
        for (const auto& [names, sums] : sums_) {
            std::vector<Cell> cells;
            std::string key;
            for (const std::string& name : names) {
                key = cells.empty() ? name : rowKey({key, name});
                cells.push_back(name.empty() ? Cell() : Cell(name));
            }
            for (const double sum : sums) cells.push_back(cellOf(sum, table.columns()[cells.size()].unit));
            table.addRow(key, cells);
        }
        return table;
    }

private:
    std::map<std::vector<std::string>, std::array<double, count>> sums_;
};

Table calls(const Scope& scope) {
    Rows<6> rows;
    for (const recording::Listed* listed : recording::recordingsOf(scope).listed) {
        const RecordedProcess& process = *listed->process;
        for (const RecordedProcess::Calls& call : process.calls) {
            Progress::stopIfCancelled();
            std::vector<std::string> took;
            took.reserve(call.took.size());
            for (const std::size_t origin : call.took) took.push_back(wholePathOf(process, origin));
            auto& [count, seconds, rowsAtCall, mostRows, tables, raised] =
                rows[{siteOf(process, call.path), call.method, callersOf(process, call.path),
                      call.on ? siteOf(process, process.origins[*call.on].path) : "",
                      call.on ? wholePathOf(process, *call.on) : "", joined(took, "; "), call.read,
                      call.wrote, call.library}];
            count += static_cast<double>(call.calls);
            seconds += call.seconds;
            rowsAtCall += static_cast<double>(call.rows);
            mostRows = std::max(mostRows, static_cast<double>(call.mostRows));
            tables += static_cast<double>(call.tables);
            raised += static_cast<double>(call.raised);
        }
    }
    Column raised = sumColumn("raised", "Raised", Unit::Count, "Further calls, which ended in an exception.");
    raised.detail = true;
    Table table =
        rows.build({keyColumn("site", "Call site", "The module and line that made the call."),
                    keyColumn("method", "Method", "The method that was called."),
                    callersColumn,
                    keyColumn("on", "On table from", "The line that made the table which it was called on."),
                    keyColumn("on_path", "Table's path", "That line and its callers.", true),
                    keyColumn("took", "Took", "The paths that made the tables among its arguments.", true),
                    keyColumn("read", "Read", "The file that it read."),
                    keyColumn("wrote", "Wrote", "The file that it wrote."),
                    keyColumn("library", "Library", "Whose table it is.", true),
                    sumColumn("calls", "Calls", Unit::Count, "Calls that returned."),
                    sumColumn("seconds", "Time", Unit::Seconds, "Time inside those calls.", true),
                    sumColumn("rows", "Rows", Unit::Count, "The table's rows at each call, added up."),
                    {.name = "max_rows",
                     .title = "Most rows",
                     .unit = Unit::Count,
                     .meaning = "The most rows at any call.",
                     .detail = true},
                    sumColumn("tables", "Made", Unit::Count, "New tables that the calls gave."),
                    raised});
    table.sortByDefault("seconds");
    table.linkView = "calls";
    table.whyEmpty = "No table call was recorded.";
    return table;
}

Table memory(const Scope& scope) {
    Rows<3> rows;
    for (const auto& [stage, group] : recording::recordingsOf(scope).byStage()) {
        const RecordedProcess& largest =
            *(*std::ranges::max_element(group, {}, [](const recording::Listed* one) {
                 return one->process->peakBytes;
             }))->process;
        for (const RecordedProcess::AliveTables& alive : largest.aliveAtPeak) {
            const auto& [path, how] = largest.origins[alive.origin];
            auto& [tables, rowCount, bytes] = rows[{siteOf(largest, path), how, callersOf(largest, path)}];
            tables += static_cast<double>(alive.tables);
            rowCount += static_cast<double>(alive.rows);
            bytes += static_cast<double>(alive.bytes);
        }
    }
    Column bytes =
        sumColumn("bytes", "Bytes (est.)", Unit::Bytes,
                  "Estimated from a sample of rows. A row that tables share counts for the oldest.", true);
    bytes.sampled = true;
    Table table =
        rows.build({keyColumn("site", "Created at", "The line that made the tables."),
                    keyColumn("how", "How", "The call that made them."), callersColumn,
                    sumColumn("tables", "Tables", Unit::Count, "How many were alive at the stage's peak."),
                    sumColumn("rows", "Rows", Unit::Count, "Their rows then."), bytes});
    table.sortByDefault("bytes");
    table.linkView = "memory";
    table.whyEmpty = "No table was alive at a stage's peak.";
    return table;
}

}  // namespace

View callsView() {
    return {.name = "calls",
            .title = "Call paths",
            .build = calls,
            .needs = &topics::recordings,
            .leading = {"seconds"}};
}

View memoryView() {
    return {.name = "memory",
            .title = "Memory",
            .build = memory,
            .needs = &topics::recordings,
            .leading = {"bytes"}};
}

}  // namespace stagescope
