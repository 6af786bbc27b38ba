// Repeated equality scans of an unchanged table become one grouping. The original select_where still runs, on
// just the rows that have the value, so its result is the same in every respect.
#include <fmt/core.h>

#include "model/advice/code/columns.h"
#include "model/advice/code/effects.h"
#include "model/advice/rewrites/rewrite.h"

namespace stagescope::advice {
namespace {

constexpr std::size_t fewestScans = 3;  // outside a loop; grouping costs about one scan

constexpr const char* helper = R"(def _index_by(table, column):
    """Groups the rows once, to narrow each search to those with the value. None if that is not safe."""
    plain = {str, int, float, bool, type(None)}
    if type(table).__name__ != 'Daf' or {len(row) for row in table.lol} != {len(table.hd)}:
        return None
    if type(column) is not str or column not in table.hd or not set(map(type, table.col(column))) <= plain:
        return None
    place, groups = table.hd[column], {}
    for row in table.lol:
        groups.setdefault(row[place], []).append(row)
    shape = {'cols': table.columns(), 'keyfield': table.keyfield, 'dtypes': table.dtypes}
    return lambda value: type(table)(lol=groups.get(value), **shape) if type(value) in plain else table
)";

std::optional<Equality> scanOf(const Workbench& bench, const Node& node) {
    if (methodOf(node) != "select_where" || !receiverOf(node).is("Name") || argumentCount(node) != 1 ||
        !bench.callsDaf(node, "select_where"))
        return {};
    const auto equality = equalityOf(bench.module, argumentOf(node, 0, "where"));
    // The value is now worked out once more for each scan, so it must be a mere lookup.
    const auto computes = [](const Node& part) {
        return !part.isAny({"Name", "Constant", "Subscript", "UnaryOp"});
    };
    return equality && !anyIn(*equality->value, computes) ? equality : std::nullopt;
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
    if (!equality || !runsWithItsStatement(node)) return {};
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
               sameVariable(*equality->column, *same->column);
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
    if (!bench.addHelper(change, "_index_by", helper))
        return bench.leave(node, "a name that the helper needs means something else here");
    return Rewrite{
        fmt::format("{} is grouped by {} once, instead of being scanned for each value", table, column),
        {{&module, change}}};
}

}  // namespace stagescope::advice
