#include "model/queries/flow/flow_views.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/queries/keyed_sums.h"
#include "model/queries/method_sums.h"
#include "model/run/columns.h"
#include "model/run/tally/method_table.h"
#include "model/run/tally/table_calls.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

const Column methodColumn = keyColumn("method", "Method", "The method that carried the data.");
const Column callsColumn{"calls", "Calls", Unit::Count, "The calls of that method."};
const Column timeColumn{.name = "seconds",
                        .title = "Time",
                        .unit = Unit::Seconds,
                        .meaning = "Time inside those calls. A call with two sources has it in both rows.",
                        .bar = true};

Table flow(const Scope& scope) {
    tally::MethodTable rows(
        {keyColumn("from", "From", "A file, or the line that made a table."),
         keyColumn("to", "To", "The same for where the data went."),
         methodColumn,
         keyColumn("from_callers", "From: callers", "The callers of that line, innermost first.", true),
         keyColumn("to_callers", "To: callers", "The callers of that line, innermost first.", true),
         keyColumn("evidence", "Evidence",
                   "Recorded: one call did it. Inferred: a function read rows out of one table, and then "
                   "filled the other."),
         {"for", "For", Unit::Text, "The callers that tell its tables from others of the same lines."},
         {"site", "Call site", Unit::Text, "A line that made the call."},
         callsColumn,
         timeColumn},
        tally::isOfDaffodilAlone(*scope.run));
    rows.table.sortByDefault("seconds");
    rows.table.whyEmpty = "No table call carried data from one table or file to another.";
    const Flow graph = Flow::of(scope);
    for (const Flow::Edge& edge : graph.edges) {
        const Flow::Node& from = graph.nodes[edge.from];
        const Flow::Node& to = graph.nodes[edge.to];
        const std::string_view evidence = edge.evidence == Flow::Evidence::Recorded ? "recorded" : "inferred";
        std::vector<std::string> callers = {from.tellingCaller};
        if (to.tellingCaller != from.tellingCaller) callers.push_back(to.tellingCaller);
        std::erase(callers, "");
        const std::string telling = joined(callers, ", ");
        rows.add(
            rowKey({from.key, to.key, edge.method.label(), evidence}), edge.method.library,
            {from.name, to.name, edge.method.name, textOrNothing(from.callers), textOrNothing(to.callers),
             evidence, textOrNothing(telling), edge.site, edge.calls, edge.seconds});
    }
    return std::move(rows.table);
}

Table origins(const Scope& scope) {
    tally::MethodTable rows(
        {keyColumn("site", "Created at", "The line that made the tables."),
         keyColumn("how", "How", "The call that made them."),
         keyColumn("callers", "Called from", "The lines of your own code that led there, innermost first."),
         {"stage", "Stage", Unit::Stage, "The first stage that had them."},
         columns::sum("tables", "Tables", Unit::Count, "How many were made."),
         {"max_rows", "Most rows", Unit::Count, "The most rows that any of them had."},
         {"max_cols", "Most cols", Unit::Count, "The most columns that any of them had."},
         asSampled({"bytes", "Bytes (est.)", Unit::Bytes,
                    "The most that they held at once in one process, without the rows that older tables held "
                    "too."}),
         columns::sum("seconds", "Time making", Unit::Seconds, "Time in the calls that made them.", true),
         columns::sum("op_seconds", "Time using", Unit::Seconds, "Time in the calls that were made on them.",
                      true)},
        tally::isOfDaffodilAlone(*scope.run));
    rows.table.sortByDefault("seconds");
    rows.table.whyEmpty = "No table was seen.";
    for (const Flow::Node& node : Flow::of(scope).nodes) {
        if (node.isFile) continue;
        const auto ifMade = [&](std::int64_t figure) { return node.tables > 0 ? Cell(figure) : Cell(); };
        rows.add(node.key, node.how.library,
                 {node.name, node.how.name, textOrNothing(node.callers), node.stage, node.tables,
                  ifMade(node.mostRows), ifMade(node.mostColumns),
                  node.mostBytes ? Cell(*node.mostBytes) : Cell(), node.secondsMaking, node.secondsUsing});
    }
    return std::move(rows.table);
}

std::string sizeOf(const Flow::Node& node) {
    if (node.tables == 0) return "made elsewhere";
    std::string text = fmt::format("{} × {}", withThousands(node.mostRows), withThousands(node.mostColumns));
    if (node.tables > 1) text = fmt::format("{} of ≤ {}", withThousands(node.tables), text);
    return node.mostBytes ? text + ", ≈ " + formatBytes(static_cast<double>(*node.mostBytes)) : text;
}

}  // namespace

View flowView() {
    return {.name = "flow",
            .title = "Flow",
            .build = flow,
            .needs = &topics::recordings,
            .leading = {"seconds"},
            .diffed = {"calls", "seconds"},
            .lines = linesAnywhere,
            .isInDiffReport = false};
}

View originsView() {
    return {.name = "origins",
            .title = "Tables by call path",
            .build = origins,
            .needs = &topics::recordings,
            .leading = {"seconds"},
            .diffed = {"tables", "seconds", "bytes"},
            .lines = linesAnywhere,
            .isInRunReport = false,
            .isInDiffReport = false};
}

Table callsOnFile(const Flow& flow, std::size_t node) {
    MethodSums rows;
    for (const Flow::Edge& edge : flow.edges) {
        if ((edge.from == node || edge.to == node) && edge.evidence != Flow::Evidence::Folded)
            rows.add(edge.site, edge.method, edge.calls, edge.seconds);
    }
    return rows.build({keyColumn("site", "Call site", "The line that made the call."), methodColumn,
                       callsColumn, timeColumn},
                      false, "The tables that used it are folded away.");
}

std::vector<std::string> captionOf(const Flow::Node& node) {
    constexpr std::size_t longest = 34;
    if (node.isFile) return {shortened(node.name, longest)};
    std::vector<std::string> lines = {shortened(node.name, longest)};
    if (!node.tellingCaller.empty()) lines.push_back("for " + shortened(node.tellingCaller, longest));
    lines.push_back(sizeOf(node));
    return lines;
}

std::vector<std::string> captionOf(const Flow::Edge& edge) {
    if (edge.evidence == Flow::Evidence::Folded) return {};
    return {shortened(edge.method.name, 30),
            (edge.calls > 1 ? withThousands(edge.calls) + "×, " : "") + formatSeconds(edge.seconds)};
}

std::string describe(const Flow::Node& node) {
    if (node.isFile) return node.name;
    std::vector<std::string> lines = {
        fmt::format("{} at {}, in stage {}", node.how.label(), node.name, stageLabel(node.stage))};
    if (!node.callers.empty()) lines.push_back("Called from " + node.callers);
    if (node.tables > 0) {
        lines.push_back(fmt::format("{}, with at most {} and {}", counted(node.tables, "table"),
                                    counted(node.mostRows, "row"), counted(node.mostColumns, "column")));
    }
    if (node.mostBytes)
        lines.push_back("An estimated " + formatBytes(static_cast<double>(*node.mostBytes)) +
                        " at once, without rows that older tables share");
    lines.push_back(fmt::format("Making took {}, and using {}", formatSeconds(node.secondsMaking),
                                formatSeconds(node.secondsUsing)));
    return joined(lines, "\n");
}

std::string describe(const Flow::Edge& edge) {
    if (edge.evidence == Flow::Evidence::Folded) return "By way of tables that are folded away";
    const std::string calls = fmt::format("{} at {}: {} in {}", edge.method.label(), edge.site,
                                          counted(edge.calls, "call"), formatSeconds(edge.seconds));
    return edge.evidence == Flow::Evidence::Recorded
               ? calls
               : calls + "\nInferred: the same function had read rows out of the other table";
}

}  // namespace stagescope
