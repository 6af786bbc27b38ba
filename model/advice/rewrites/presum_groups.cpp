// Several group sums of one table become one fine grouping. The original calls still run, on its few rows.
#include <fmt/core.h>

#include <algorithm>

#include "model/advice/code/effects.h"
#include "model/advice/rewrites/rewrite.h"
#include "model/base/text.h"

namespace stagescope::advice {
namespace {

constexpr const char* helper = R"(def _presummed(table, keys, sums):  # written by Stagescope
    """A row for each combination of the keys, which gives the same group sums. The table itself if it might not."""
    if type(table).__name__ != 'Daf' or {len(row) for row in table.lol} != {len(table.hd)}:
        return table
    keys, sums = list(dict.fromkeys(keys)), list(dict.fromkeys(sums))
    if set(keys) & set(sums) or not {*keys, *sums} <= set(table.hd) or not all(table.hd):
        return table
    exact = {int, bool, str, float} if len(keys) == 1 else {int, bool, str}  # the sum of floats depends on their order
    if any(not set(map(type, table.col(col))) <= exact for col in sums):
        return table
    if any(not set(map(type, table.col(col))) <= {str, int, float, bool, type(None)} for col in keys):
        return table
    fine = table.groupby_cols_reduce(keys, type(table).sum_da, reduce_cols=sums)
    return type(table)(cols=table.columns(), lol=[[row.get(col, '') for col in table.hd] for row in fine])
)";

bool isGroupSum(const Workbench& bench, const Node& node) {
    return methodOf(node) == "groupsum_daf" && receiverOf(node).is("Name") && argumentCount(node) == 2 &&
           argumentOf(node, 0, "colname") && argumentOf(node, 2, "reduce_cols") &&
           bench.callsDaf(node, "groupsum_daf");
}

void addOnce(std::vector<std::string>& items, const std::string& item) {
    if (std::count(items.begin(), items.end(), item) == 0) items.push_back(item);
}

/// The loop over constant column names whose variable is the call's key, if there is one.
const Node& loopOverKeys(const Workbench& bench, const Node& call) {
    const Node& key = argumentOf(call, 0, "colname");
    if (!key.is("Name") || bench.module.scopes.of(key).bindings.size() != 1) return noNode();
    const Node& loop = *bench.module.scopes.of(key).bindings.front()->parent;
    const auto keys = loop.isAny({"For", "comprehension"})
                          ? bench.project.constantList(bench.module, loop.child("iter"))
                          : std::nullopt;
    return keys && keys->size() > 1 && statementOf(loop).contains(call) ? loop : noNode();
}

}  // namespace

std::optional<Rewrite> presumGroups(const Workbench& bench, const Node& node) {
    if (!isGroupSum(bench, node) || !runsWithItsStatement(node)) return {};
    const Module& module = bench.module;
    const Variable& table = module.scopes.of(receiverOf(node));
    if (table.onlyValue().child("func")["id"] == "_presummed") return {};
    const Node& loop = loopOverKeys(bench, node);
    const Node& first = statementOf(loop ? loop : node);

    const auto keysOf = [&](const Node& call) -> const Node& {
        return loopOverKeys(bench, call) ? loopOverKeys(bench, call).child("iter")
                                         : argumentOf(call, 0, "colname");
    };
    const auto belongs = [&](const Node& other) {
        return isGroupSum(bench, other) && &module.scopes.of(receiverOf(other)) == &table &&
               (bench.settings.aggressive ||
                (!loop && module.text(keysOf(other)) == module.text(keysOf(node))));
    };
    std::string why;
    const auto [statements, calls] = spanOfCalls(first, belongs, [&](const Nodes& span) {
        why = bench.whyNoRoomBefore(first) + bench.whyNotSteady(receiverOf(node), span);
        for (const Node* statement : span) {
            for (const Node* call : statement->all()) {
                if (!why.empty() || !belongs(*call)) continue;
                const Node& sums = argumentOf(*call, 2, "reduce_cols");
                const auto columns = bench.project.constantList(module, sums);
                why = !columns || columns->empty() ? "the columns to add up are not a constant list"
                                                   : bench.whyNotSteady(sums, span);
                if (why.empty()) why = bench.whyNotSteady(keysOf(*call), span);
                if (why.empty() && !loopOverKeys(bench, *call) &&
                    !bench.project.possibleTexts(module, keysOf(*call)))
                    why = "the key is not a constant";
            }
        }
        if (why.empty()) why = whyTablesMayChange(bench.project, module, span);
        return why.empty();
    });
    if (calls.size() < (loop ? 1U : 2U)) {
        const bool isCandidate = loop || calls.size() == 1;
        return why.empty() || !isCandidate ? std::nullopt : bench.leave(node, why);
    }

    const std::string fine = bench.unusedName(table.name + "_sums");
    std::vector<std::string> keys;
    std::vector<std::string> sums;
    Change change;
    const auto addItems = [&](std::vector<std::string>& items, const Node& list) {
        if (!list.isAny({"List", "Tuple"})) return addOnce(items, "*" + module.text(list));
        for (const Node* item : list.children) addOnce(items, module.text(*item));
    };
    for (const Node* call : calls) {
        loopOverKeys(bench, *call) ? addItems(keys, keysOf(*call))
                                   : addOnce(keys, module.text(keysOf(*call)));
        addItems(sums, argumentOf(*call, 2, "reduce_cols"));
        change.push_back(replacing(receiverOf(*call), fine));
    }
    const auto asList = [](const std::vector<std::string>& items) {
        return items.size() == 1 && items.front().starts_with('*') ? items.front().substr(1)
                                                                   : "[" + joined(items, ", ") + "]";
    };
    change.insert(change.begin(),
                  bench.layout.lineBefore(first, fmt::format("{} = _presummed({}, {}, {})", fine, table.name,
                                                             asList(keys), asList(sums))));
    if (!bench.addHelper(change, "_presummed", helper)) return bench.leave(node, helperNameClash);
    return Rewrite{
        fmt::format("{} is added up in one pass, and each group sum is rolled up from that", table.name),
        {{&module, change}}};
}

}  // namespace stagescope::advice
