// t.select_where(f).select_where(g) becomes daf_shortcuts.where(t, f, g). Each test still sees the same rows
// in the same order, so nothing needs to be known of what the tests do.
#include "model/optimize/rewrites/rewrite.h"

namespace stagescope::optimize {
namespace {

bool isFilter(const Node& node) {
    return methodOf(node) == "select_where";
}

/// Whether the table or the result of `call` is also filtered by its own statement, or by one next to it.
bool hasCompanion(const Module& module, const Node& call) {
    const Node& statement = statementOf(call);
    const std::string table = module.text(receiverOf(call));
    const std::string& result = assignedName(statement)["id"];
    if (isFilter(receiverOf(call)) || isFilter(callOn(call))) return true;
    if (result == table && !loopsAround(statement).empty()) return true;
    const Nodes block = blockOf(statement);
    const auto place = std::ranges::find(block, &statement);
    return std::any_of(place == block.begin() ? place : place - 1,
                       place + 1 == block.end() ? block.end() : place + 2, [&](const Node* near) {
                           return anyIn(*near, [&](const Node& other) {
                               if (&other == &call || !isFilter(other)) return false;
                               const std::string otherTable = module.text(receiverOf(other));
                               return otherTable == table || otherTable == result ||
                                      assignedName(*near)["id"] == table;
                           });
                       });
}

}  // namespace

void planFilters(const Workbench& bench) {
    const Module& module = bench.module;
    std::set<const Node*> plain;
    const Nodes calls = bench.callsOf("select_where");
    for (const Node* call : calls) {
        if (!bench.plan.offers(module, *call)) continue;
        std::string why = whyNotAPlainFilter(module, *call);
        if (why.empty() && !hasCompanion(module, *call))
            why = "it is neither chained to another filter nor next to one of the same table";
        if (why.empty()) {
            plain.insert(call);
        } else {
            bench.plan.leave(module, *call, why);
        }
    }
    // A later test is made before the earlier ones run, so it must have no defaults to evaluate.
    const std::function<bool(const Node&)> joinsInner = [&](const Node& call) {
        const Node& inner = receiverOf(call);
        return plain.contains(&call) && plain.contains(&inner) &&
               !call.child("args").child("args").child("defaults") && !appendingTest(module, call).empty() &&
               (whyNotAsFunction(module, inner).empty() || joinsInner(inner));
    };
    for (const Node* call : calls) {
        if (!plain.contains(call)) continue;
        if (joinsInner(*call)) {
            bench.plan.take(module, *call, "the chained filters are one call", appendingTest(module, *call));
            continue;
        }
        const bool isEquality = !joinsInner(callOn(*call)) && isPureEquality(module, *call);
        bench.plan.takeAsFunction(module, *call, "the filter no longer makes an object for each row",
                                  shortcutsName + (isEquality ? ".where_equal" : ".where"));
    }
}

}  // namespace stagescope::optimize
