// Repeated equality scans of an unchanged table become one grouping. The original select_where still runs, on
// just the rows that have the value, so its result is the same in every respect.
#include <fmt/core.h>

#include "model/advice/code/columns.h"
#include "model/advice/code/effects.h"
#include "model/advice/rewrites/rewrite.h"

namespace stagescope::advice {
namespace {

constexpr std::size_t fewestScans = 3;  // outside a loop; grouping costs about one scan

constexpr const char* helper = R"(def _index_by(table, column):  # written by Stagescope
    """Groups the rows once, to narrow each search to those with the value. None if that is not safe."""
    plain = {str, int, float, bool, type(None)}
    if type(table).__name__ != 'Daf' or {len(row) for row in table.lol} != {len(table.hd)}:
        return None
    if type(column) is not str or column not in table.hd or not all(table.hd):
        return None
    if not set(map(type, table.col(column))) <= plain:
        return None
    place, groups = table.hd[column], {}
    for row in table.lol:
        groups.setdefault(row[place], []).append(row)
    part = type(table)(cols=table.columns(), keyfield=table.keyfield, dtypes=table.dtypes)

    def narrowed(value):
        part.lol = groups.get(value, []) if type(value) in plain else table.lol
        return part

    return narrowed
)";

std::optional<Equality> scanOf(const Workbench& bench, const Node& node) {
    const bool isRewritten = receiverOf(node).is("IfExp");
    if (methodOf(node) != "select_where" || isRewritten || argumentCount(node) != 1 ||
        !bench.callsDaf(node, "select_where"))
        return {};
    return equalityOf(bench.module, argumentOf(node, 0, "where"));
}

std::string whyNotIndexable(const Workbench& bench, const Node& scan, const Equality& equality) {
    if (!receiverOf(scan).is("Name")) return "the table is not in a variable of its own";
    if (!runsWithItsStatement(scan)) return "the scan is inside a lambda, a generator or an f-string";
    // The value is now worked out once more for each scan.
    if (equality.value->line != equality.value->endLine) return "the value that is looked for spans lines";
    return whyNotPure(bench.project, bench.module, *equality.value);
}

std::string whyNotIn(const Workbench& bench, const Node& scan, const Equality& equality,
                     const Nodes& statements) {
    for (const std::string& why :
         {bench.whyNotSteady(receiverOf(scan), statements), bench.whyNotSteady(*equality.column, statements),
          bench.whyNoRoomBefore(*statements.front())}) {
        if (!why.empty()) return why;
    }
    return whyTablesMayChange(bench.project, bench.module, statements);
}

/// The statements that repeat the scan, innermost first.
Nodes repeatersOf(const Node& scan) {
    const Node& statement = statementOf(scan);
    Nodes repeaters;
    if (isComprehension(scopeOf(scan)) || statement.is("While")) repeaters.push_back(&statement);
    for (const Node* inner = &statement; inner->parent != &scopeOf(statement); inner = inner->parent) {
        if (isLoop(*inner->parent) && inner->field == "body") repeaters.push_back(inner->parent);
    }
    return repeaters;
}

}  // namespace

std::optional<Rewrite> indexRepeatedScans(const Workbench& bench, const Node& node) {
    const auto equality = scanOf(bench, node);
    if (!equality) return {};
    if (const std::string why = whyNotIndexable(bench, node, *equality); !why.empty())
        return repeatersOf(node).empty() ? std::nullopt : bench.leave(node, why);
    const Module& module = bench.module;
    const std::string table = module.text(receiverOf(node));
    const std::string column = module.text(*equality->column);

    const Node* first = &statementOf(node);
    bool repeats = false;
    std::string why;
    for (const Node* repeater : repeatersOf(node)) {
        if (why = whyNotIn(bench, node, *equality, {repeater}); !why.empty()) break;
        first = repeater;
        repeats = true;
    }
    const auto isSameScan = [&](const Node& other) {
        const auto same = scanOf(bench, other);
        const auto sameVariable = [&](const Node& a, const Node& b) {
            return !a.is("Name") || &module.scopes.of(a) == &module.scopes.of(b);
        };
        return same && module.text(receiverOf(other)) == table && module.text(*same->column) == column &&
               sameVariable(receiverOf(node), receiverOf(other)) &&
               sameVariable(*equality->column, *same->column) && whyNotIndexable(bench, other, *same).empty();
    };
    const auto [statements, scans] = spanOfCalls(*first, isSameScan, [&](const Nodes& span) {
        return whyNotIn(bench, node, *equality, span).empty();
    });
    if (!repeats && scans.size() < fewestScans) {
        // A table that is made afresh in each turn is not scanned again.
        return why.empty() || why == table + " is assigned meanwhile" ? std::nullopt : bench.leave(node, why);
    }

    const std::string index = bench.unusedName(
        table + "_by_" + (isText(*equality->column) ? (*equality->column)["value"] : column));
    Change change = {
        bench.layout.lineBefore(*first, fmt::format("{} = _index_by({}, {})", index, table, column))};
    for (const Node* scan : scans) {
        change.push_back(
            replacing(receiverOf(*scan), fmt::format("({0}({1}) if {0} else {2})", index,
                                                     module.text(*scanOf(bench, *scan)->value), table)));
    }
    if (!bench.addHelper(change, "_index_by", helper)) return bench.leave(node, helperNameClash);
    return Rewrite{
        fmt::format("{} is grouped by {} once, instead of being scanned for each value", table, column),
        {{&module, change}}};
}

}  // namespace stagescope::advice
