#include "model/queries/recordings/calls.h"

#include "model/base/text.h"
#include "model/queries/keyed_sums.h"
#include "model/queries/method_sums.h"
#include "model/run/columns.h"
#include "model/run/recorded/figures.h"
#include "model/run/recorded/naming.h"
#include "model/run/tally/table_calls.h"

namespace stagescope {
namespace {

using recording::RecordedProcess;

const Column siteColumn = keyColumn("site", "Call site", "The module and line that made the call.");
const Column methodColumn = keyColumn("method", "Method", "The method that was called.");
const Column callersColumn =
    keyColumn("callers", "Called from", "The lines of your own code that led there, innermost first.");
const Column callsColumn = columns::sum("calls", "Calls", Unit::Count, "Calls that returned.");
const Column timeColumn = columns::sum("seconds", "Time", Unit::Seconds, "Time inside those calls.", true);

void forEachCall(const Scope& scope, const auto& visit) {
    for (const recording::Listed* listed : recording::recordingsOf(scope).listed) {
        Progress::stopIfCancelled();
        for (const RecordedProcess::Calls& call : listed->process->calls) visit(*listed->process, call);
    }
}

void addCall(std::array<double, 2>& sums, const RecordedProcess::Calls& call) {
    sums[0] += static_cast<double>(call.calls);
    sums[1] += call.seconds;
}

bool isOrigin(const RecordedProcess& process, std::optional<std::size_t> origin,
              const std::vector<std::string_view>& names) {
    if (!origin || names.size() < 2) return false;
    const RecordedProcess::Origin& found = process.origins[*origin];
    return found.how.label() == names[1] && siteOf(process, found.path) == names[0] &&
           (names.size() == 2 || callersOf(process, found.path) == names[2]);
}

std::string callersOrTop(const RecordedProcess& process, Costs::Id path) {
    const std::string callers = callersOf(process, path);
    return callers.empty() ? "(no caller of your own)" : callers;
}

Table calls(const Scope& scope) {
    KeyedSums<6> rows;
    forEachCall(scope, [&](const RecordedProcess& process, const RecordedProcess::Calls& call) {
        std::vector<std::string> took;
        took.reserve(call.took.size());
        for (const std::size_t origin : call.took)
            took.push_back(wholePathOf(process, process.origins[origin].path));
        auto& [count, seconds, rowsAtCall, mostRows, tables, raised] =
            rows[{siteOf(process, call.path), call.method.name, callersOf(process, call.path),
                  call.on ? siteOf(process, process.origins[*call.on].path) : "",
                  call.on ? wholePathOf(process, process.origins[*call.on].path) : "", joined(took, "; "),
                  call.read, call.wrote, std::string(call.method.library->name), call.read + call.wrote}];
        count += static_cast<double>(call.calls);
        seconds += call.seconds;
        rowsAtCall += static_cast<double>(call.rows);
        mostRows = std::max(mostRows, static_cast<double>(call.mostRows));
        tables += static_cast<double>(call.tables);
        raised += static_cast<double>(call.raised);
    });
    Table table = rows.build(
        {siteColumn,
         methodColumn,
         callersColumn,
         keyColumn("on", "On table from", "The line that made the table which it was called on."),
         keyColumn("on_path", "Table's path", "That line and its callers.", true),
         keyColumn("took", "Took", "The paths that made the tables among its arguments.", true),
         keyColumn("read", "Read", "The file that it read.", true),
         keyColumn("wrote", "Wrote", "The file that it wrote.", true),
         keyColumn("library", "Library", "Whose method it is.", tally::isOfDaffodilAlone(*scope.run)),
         keyColumn("file", "File", "The file that it read or wrote."),
         callsColumn,
         timeColumn,
         asDetail(columns::sum("rows", "Rows", Unit::Count, "The table's rows at each call, added up.")),
         {"max_rows", "Most rows", Unit::Count, "The most rows at any call."},
         columns::sum("tables", "Made", Unit::Count, "New tables that the calls gave."),
         asDetail(
             columns::sum("raised", "Raised", Unit::Count, "Further calls, which ended in an exception."))});
    table.linkView = "calls";
    table.whyEmpty = "No table call was recorded.";
    return table;
}

}  // namespace

View callsView() {
    return {.name = "calls",
            .title = "Call paths",
            .build = calls,
            .needs = &topics::recordings,
            .leading = {"seconds"},
            .diffed = {"calls", "seconds"},
            .lines = linesAnywhere,
            .isInDiffReport = false};
}

Table callersOfSites(const Scope& scope,
                     const std::function<bool(std::string_view, std::string_view)>& picks) {
    KeyedSums<2> rows;
    forEachCall(scope, [&](const RecordedProcess& process, const RecordedProcess::Calls& call) {
        if (call.calls > 0 && picks(siteOf(process, call.path), call.method.label()))
            addCall(rows[{callersOrTop(process, call.path)}], call);
    });
    return rows.build({callersColumn, callsColumn, timeColumn});
}

Table callersOfOrigin(const Scope& scope, std::string_view origin) {
    const auto names = keyNames(origin);
    KeyedSums<2> rows;
    forEachCall(scope, [&](const RecordedProcess& process, const RecordedProcess::Calls& call) {
        if (!isOrigin(process, call.made, names)) return;
        auto& [tables, seconds] = rows[{callersOrTop(process, call.path)}];
        tables += static_cast<double>(call.tables);
        seconds += call.seconds;
    });
    Table table = rows.build(
        {callersColumn, columns::sum("tables", "Tables", Unit::Count, "Tables that were made."), timeColumn});
    table.whyEmpty = "No recorded call made these tables.";
    return table;
}

Table operationsOnOrigin(const Scope& scope, std::string_view origin) {
    const auto names = keyNames(origin);
    MethodSums rows;
    forEachCall(scope, [&](const RecordedProcess& process, const RecordedProcess::Calls& call) {
        const auto isWanted = [&](std::optional<std::size_t> one) { return isOrigin(process, one, names); };
        if (call.calls > 0 && (isWanted(call.on) || std::ranges::any_of(call.took, isWanted)))
            rows.add(siteOf(process, call.path), call.method, call.calls, call.seconds);
    });
    return rows.build({siteColumn, methodColumn, callsColumn, timeColumn},
                      tally::isOfDaffodilAlone(*scope.run), "No call used these tables.");
}

}  // namespace stagescope
