#include "model/optimize/rewrites/rewrite.h"

#include "model/python/effects/barriers.h"
#include "model/python/tables/rows.h"

namespace stagescope::optimize {

const std::vector<Rewrite> rewrites = {{&Settings::filterColumns, planNarrowReads},
                                       {&Settings::joinByLookups, planJoins},
                                       {&Settings::bundleKeyPasses, planLookups},
                                       {&Settings::bundleKeyPasses, planGroupSums},
                                       {&Settings::bundleRowPasses, planFilters}};

Nodes Workbench::callsOf(std::string_view method) const {
    Nodes calls;
    for (const Node& node : module.syntax->nodes) {
        const Node& receiver = receiverOf(node);
        if (methodOf(node) == method && receiver["id"] != shortcutsName && methodOf(receiver) != "keyed")
            calls.push_back(&node);
    }
    return calls;
}

std::string whyNotAPlainFilter(const Module& module, const Node& call) {
    const Node& test = call.child("args");
    if (argumentCount(call) != 1 || !test || test.is("Starred"))
        return "it has arguments other than one test";
    if (!test.is("Lambda")) return "its test is not a lambda, so what it does with a row cannot be seen";
    return onlyReadsCells({&module, &test}) ? "" : "its test does more with the row than read its cells";
}

std::optional<RowTest::Equality> firstEqualityOf(const Module& module, const Node& call) {
    const RowTest test = testOf({&module, &call.child("args")});
    return test.equalities.empty() ? std::nullopt : std::optional(test.equalities.front());
}

bool isPureEquality(const Module& module, const Node& call) {
    return firstEqualityOf(module, call) && reviewTest(module, call.child("args")).barrier.empty();
}

}  // namespace stagescope::optimize
