#include "model/optimize/rewrites/rewrite.h"

#include "model/optimize/code/barriers.h"
#include "model/optimize/code/row_tests.h"

namespace stagescope::optimize {

const std::vector<Rewrite> rewrites = {
    {"enable_input_columns_filtering", &Settings::filterColumns, planNarrowReads},
    {"main_id_addition_approach", &Settings::joinByLookups, planJoins},
    {"bundle_entity_vars", &Settings::bundleKeyPasses, planLookups},
    {"bundle_entity_vars", &Settings::bundleKeyPasses, planGroupSums},
    {"bundle_input_vars", &Settings::bundleRowPasses, planFilters}};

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
    return onlyReadsCells(module, test) ? "" : "its test does more with the row than read its cells";
}

bool isPureEquality(const Module& module, const Node& call) {
    return equalityOf(module, call.child("args")) && reviewTest(module, call.child("args")).barrier.empty();
}

}  // namespace stagescope::optimize
