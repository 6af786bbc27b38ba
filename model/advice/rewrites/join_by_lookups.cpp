// A chain of left joins on one key becomes lookups in one pass, with the joins kept for data that it cannot
// take.
#include <fmt/core.h>

#include "model/advice/rewrites/rewrite.h"
#include "model/base/text.h"

namespace stagescope::advice {
namespace {

constexpr const char* helper = R"(def _left_join_all(table, *others):  # written by Stagescope
    """Left joins on one key, as lookups in one pass. None if that could differ from join()."""
    if any(type(t).__name__ != 'Daf' or {len(row) for row in t.lol} != {len(t.hd)} for t in (table, *others)):
        return None
    daf, key = type(table), table.keyfield
    if type(key) is not str or any(t.keyfield != key or key not in t.hd or t.name for t in (table, *others)):
        return None
    cols = table.columns() + [col for other in others for col in other.hd if col != key]
    if len(set(cols)) < len(cols) or not all(col and type(col) is str for col in cols):
        return None
    keys = table.col(key)
    if not set(map(type, keys)) <= {str, int}:
        return None
    left, right = daf(lol=[[0]], cols=['k'], keyfield='k'), daf(lol=[[1, 1]], cols=['k', 'v'], keyfield='k')
    missing = left.join(right, how='left').lol[0][1]  # what this Daffodil puts where there is no match
    added = []
    for other in others:
        other_keys = other.col(key)
        for col in other.hd:
            if col != key:
                lookup = dict(zip(other_keys, other.col(col)))
                if list(other.keys()) != list(lookup):
                    return None  # join() goes by an index that is out of date
                added.append([lookup.get(value, missing) for value in keys])
    if not added:
        return None
    return daf(lol=[[*row, *more] for row, more in zip(table.lol, zip(*added))], cols=cols, keyfield=key)
)";

bool isLeftJoin(const Workbench& bench, const Node& node) {
    return methodOf(node) == "join" && argumentCount(node) == 2 &&
           argumentOf(node, 0, "other_daf").is("Name") && argumentOf(node, 1, "how")["value"] == "left" &&
           bench.callsDaf(node, "join");
}

/// Adds the other tables of `start.join(a).join(b)` in order, and returns `start`.
const Node& unchain(const Workbench& bench, const Node& call, Nodes& others) {
    const Node* start = &call;
    const std::ptrdiff_t known = std::ssize(others);
    for (; isLeftJoin(bench, *start); start = &receiverOf(*start))
        others.insert(others.begin() + known, &argumentOf(*start, 0, "other_daf"));
    return *start;
}

bool isFallback(const Node& node) {
    const auto tries = [](const Node& test) {
        return anyIn(test, [](const Node& part) { return part["id"] == "_left_join_all"; });
    };
    return (node.parent->is("BoolOp") && tries(*node.parent)) ||
           tries(statementOf(node).parent->child("test"));
}

}  // namespace

std::optional<Rewrite> joinByLookups(const Workbench& bench, const Node& node) {
    if (!isLeftJoin(bench, node) || isLeftJoin(bench, callOn(node)) || isFallback(node) ||
        !runsWithItsStatement(node))
        return {};
    const Module& module = bench.module;
    Nodes others;
    const Node& start = unchain(bench, node, others);
    Nodes statements = {&statementOf(node)};
    while (&statements.front()->child("value") == &node) {
        Nodes more;
        const Node& next = nextStatement(*statements.back());
        const Node& reader = unchain(bench, next.child("value"), more);
        if (more.empty() || !(assignedName(next) || next.is("Return")) ||
            !feedsOnly(module, *statements.back(), reader))
            break;
        statements.push_back(&next);
        others.insert(others.end(), more.begin(), more.end());
    }
    if (others.size() < 2) return {};
    if (!start.is("Name")) return bench.leave(node, "the first table is not in a variable");
    std::vector<std::string> tables = {module.text(start)};
    for (const Node* other : others) {
        tables.push_back(module.text(*other));
        const std::string why = bench.whyNotSteady(
            *other, {statements.begin(), statements.end() - (statements.size() > 1 ? 1 : 0)});
        if (!why.empty() && statements.size() > 1) return bench.leave(node, why);
    }
    const std::string call = "_left_join_all(" + joined(tables, ", ") + ")";

    Change change;
    if (statements.size() == 1) {
        const bool bare = node.parent == statements.front() && node.line == node.endLine;
        change = {replacing(
            node, fmt::format(fmt::runtime(bare ? "{} or {}" : "({} or {})"), call, module.text(node)))};
    } else {
        const Node& last = *statements.back();
        if (const std::string why = bench.whyNoRoomBefore(*statements.front()); !why.empty())
            return bench.leave(node, why);
        if (!bench.layout.isMovable(statements))
            return bench.leave(node, "the statements share a line with others");
        const std::string indent = bench.layout.indentOf(last);
        const std::string inner = indent + bench.layout.stepOf(last);
        change = {bench.layout.replacingLines(
            *statements.front(), last,
            fmt::format("{0}if {1} := {2}:\n{3}{4}{1}\n{0}else:\n{5}", indent, bench.unusedName("joined"),
                        call, inner, last.is("Return") ? "return " : assignedName(last)["id"] + " = ",
                        bench.layout.reindented(statements, inner, false)))};
    }
    if (!bench.addHelper(change, "_left_join_all", helper)) return bench.leave(node, helperNameClash);
    return Rewrite{fmt::format("{} left joins are made as lookups in one pass", others.size()),
                   {{&module, change}}};
}

}  // namespace stagescope::advice
