#include "model/queries/stacks/flame_views.h"

#include <fmt/core.h>

#include <cmath>

#include "model/queries/keyed_sums.h"
#include "model/queries/stacks/frame_groups.h"
#include "model/queries/stacks/stack_views.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

/// Bottom-up, the first level is where the time was spent, and the callers below it have none of their own.
Cell selfOf(const Flame& flame, const Flame::Node& node, Unit unit) {
    if (!flame.options().isBottomUp) return cellOf(node.self, unit);
    return node.parent == Flame::root ? cellOf(node.total, unit) : Cell();
}

template <bool isBottomUp>
View viewOfFlame(std::string_view name, std::string_view title) {
    View view{.name = name,
              .title = title,
              .build =
                  [](const Scope& scope) {
                      return flameTable(Flame(scope.costs(), {leadingStackMetric(*scope.run), isBottomUp}));
                  },
              .needs = &topics::stacks,
              .leading = wholeColumnNames(),
              .diffed = wholeColumnNames(),
              .isTree = true};
    view.diffed.emplace_back("calls");
    return view;
}

}  // namespace

View flameView() {
    return viewOfFlame<false>("flame", "Flame, top-down");
}

View bottomUpView() {
    return viewOfFlame<true>("bottom-up", "Flame, bottom-up");
}

Table flameTable(const Flame& flame) {
    const Column whole = wholeColumnOf(flame.options().metric);
    Column self = whole;
    self.name.insert(0, "self_");
    self.title = "Self";
    self.meaning = "In the function itself, and not in those that it calls.";
    self.additive = true;
    Table table({functionColumn,
                 asDetail(moduleColumn),
                 {"site", "Line", Unit::Text,
                  "Its busiest line, or for a library the line of your own code that called it."},
                 asDetail({"kind", "Kind", Unit::Text, "The kind of time that most of it is."}),
                 asDetail({"id", "Id", Unit::Text, "What the rows below it give as their parent."}),
                 whole,
                 self,
                 {"calls", "Calls", Unit::Count, "The exact count of a table method's calls."},
                 {"mean_rows", "Mean rows", Unit::Decimal, "The table's rows at those calls, on average."}});
    table.sortByDefault(whole.name);
    table.whyEmpty = "No call stack was recorded.";
    for (Flame::Id id = 1; id < flame.nodes().size(); ++id) {
        const Flame::Node& node = flame.nodes()[id];
        const Flame::Label& label = flame.labelOf(id);
        const auto parent =
            node.parent == Flame::root ? std::nullopt : std::optional<RowIndex>(node.parent - 1);
        const std::string key = keyBelow(parent ? table.key(*parent) : "",
                                         rowKey({label.name, label.key.empty() ? label.module : label.key,
                                                 timeKinds[placeOf(label.kind)].column}));
        std::vector<Cell> cells = {label.name,
                                   textOrNothing(label.module),
                                   textOrNothing(flame.siteOf(id)),
                                   timeKinds[placeOf(flame.kindOf(id))].title,
                                   key,
                                   cellOf(node.total, whole.unit),
                                   selfOf(flame, node, whole.unit)};
        if (const Flame::TableCalls* calls = flame.tableCallsOf(id))
            cells.insert(cells.end(),
                         {cellOf(calls->calls, Unit::Count), quotient(calls->rows, calls->calls)});
        table.addRow(key, cells, parent);
    }
    return table;
}

std::vector<std::string> describeNode(const Flame& flame, Flame::Id node, std::optional<double> before) {
    const Flame::Node& found = flame.nodes()[node];
    const Flame::Label& label = flame.labelOf(node);
    const Column column = wholeColumnOf(flame.options().metric);
    const auto figure = [&](double amount) { return formatCell(cellOf(amount, column.unit), column); };
    const auto count = [](double amount) {
        return formatCell(cellOf(amount, Unit::Count), {.unit = Unit::Count});
    };
    std::vector<std::string> lines = {
        label.module.empty() || label.name.ends_with(label.module)
            ? label.name
            : fmt::format("{} ({})", label.name, label.module),
        fmt::format(
            "{}: {}, {} of all", column.title, figure(found.total),
            formatCell(quotient(found.total, flame.nodes()[Flame::root].total), {.unit = Unit::Share}))};
    if (before) lines.push_back(*before > 0 ? "Baseline: " + figure(*before) : "Not in the baseline");
    if (found.children > 0 && found.self > 0 && !flame.options().isBottomUp)
        lines.push_back("Self: " + figure(found.self));
    if (found.waiting >= 0.01 * found.total && found.waiting > 0)
        lines.push_back("Waiting: " + figure(found.waiting));
    if (const Flame::TableCalls* calls = flame.tableCallsOf(node)) {
        lines.push_back(fmt::format("Exactly {} {} in {}, on a table of {} rows{}", count(calls->calls),
                                    calls->calls == 1 ? "call" : "calls", formatSeconds(calls->seconds),
                                    count(std::round(calls->rows / calls->calls)),
                                    calls->calls == 1 ? "" : " on average"));
    }
    if (!flame.siteOf(node).empty())
        lines.push_back(
            fmt::format("{} {}", label.kind == TimeKind::Own ? "At" : "From", flame.siteOf(node)));
    return lines;
}

std::vector<double> totalsBefore(const Flame& flame, const Flame& baseline) {
    std::vector<double> totals;
    for (const Flame::Id counterpart : flame.counterpartsIn(baseline))
        totals.push_back(counterpart == Costs::none ? 0 : baseline.nodes()[counterpart].total);
    return totals;
}

double strengthOfChange(const Flame& flame, Flame::Id node, double before) {
    const double after = flame.nodes()[node].total;
    const double noise = std::max(0.1 * before, 0.005 * flame.nodes()[Flame::root].total);
    return std::abs(after - before) <= noise ? 0 : (after - before) / std::max(after, before);
}

}  // namespace stagescope
