// append() drops a table's index, so a loop that looks up and appends in turn indexes the table in each turn.
// record_append() keeps the index, and gives the same table if the key is new.
#include <fmt/core.h>

#include <algorithm>

#include "model/advice/code/effects.h"
#include "model/advice/rewrites/rewrite.h"

namespace stagescope::advice {
namespace {

constexpr const char* helper = R"(def _append_keyed(table, record):  # written by Stagescope
    """append(), but a record with a new key leaves the table's index valid."""
    key = record.get(table.keyfield) if type(record) is dict and type(table.keyfield) is str else None
    if type(key) in (str, int) and table.lol and table.keyfield in table.hd and key not in table:
        table.record_append(record)
    else:
        table.append(record)
)";

/// Whether this use of the table is a lookup that every turn of the loop makes before the append, so that
/// the helper's own lookup can raise nothing new.
bool isLookupBefore(const Node& use, const Node& append, const Node& loop) {
    const bool looksUp =
        methodOf(callOn(use)) == "select_record" ||
        (use.field == "comparators" && ((*use.parent)["ops"] == "In" || (*use.parent)["ops"] == "NotIn"));
    const Node& statement = statementOf(use);
    for (const Node* outer = &use; outer != &statement; outer = outer->parent) {
        if (outer->isAny({"BoolOp", "IfExp", "Lambda"}) || isComprehension(*outer)) return false;
    }
    return looksUp && statement.parent == &loop && statement.field == "body" && use.end <= append.begin;
}

}  // namespace

std::optional<Rewrite> keepIndex(const Workbench& bench, const Node& node) {
    const Module& module = bench.module;
    const Node& record = node.child("args");
    if (!bench.callsDaf(node, "append") || !node.parent->is("Expr") || !receiverOf(node).is("Name") ||
        argumentCount(node) != 1 || !record.isAny({"Dict", "Name"}))
        return {};
    const Variable& table = module.scopes.of(receiverOf(node));
    const Node* loop = node.parent->parent;
    while (loop->is("If")) loop = loop->parent;
    if (!isLoop(*loop) || table.isBoundIn(*loop) ||
        bench.project.meaningOf(module, table.onlyValue().child("func")).outside != "daffodil.daf.Daf" ||
        std::none_of(table.loads.begin(), table.loads.end(),
                     [&](const Node* use) { return isLookupBefore(*use, node, *loop); }))
        return {};

    const auto growsIt = [&](const Node* use) {
        return loop->contains(*use) && callOn(*use) && callOn(*use).parent->is("Expr");
    };
    if (std::count_if(table.loads.begin(), table.loads.end(), growsIt) > 1)
        return bench.leave(node, "the table is changed in several places");
    // The index is dropped after the loop, as it was, so the loop must end there.
    bool leavesEarly =
        loop->child("orelse") || anyIn(*loop, [](const Node& part) { return part.is("Return"); });
    for (const Node* outer = loop; outer != &scopeOf(*loop); outer = outer->parent)
        leavesEarly = leavesEarly || outer->isAny({"Try", "TryStar"});
    if (leavesEarly || !bench.layout.standsAlone(*loop))
        return bench.leave(node, "the loop does not simply end");
    if (const std::string why = whyTablesMayChange(bench.project, module, {loop}); !why.empty())
        return bench.leave(node, why);

    const std::string& source = module.syntax->source;
    const Node& callee = node.child("func");
    if (source[callee.end] != '(') return {};
    const std::size_t end = bench.layout.endOf(*loop);
    Change change = {
        passingFirst(module, node, "_append_keyed"),
        {end, end,
         fmt::format(
             "{0}{1}{2}.set_keyfield({2}.keyfield, silent_error=True)  # drops the index, as append() did\n",
             source[end - 1] == '\n' || source[end - 1] == '\r' ? "" : "\n", bench.layout.indentOf(*loop),
             table.name)}};
    if (!bench.addHelper(change, "_append_keyed", helper)) return bench.leave(node, helperNameClash);
    return Rewrite{
        table.name + " keeps its index as it grows, instead of being indexed again for each lookup",
        {{&module, change}}};
}

}  // namespace stagescope::advice
