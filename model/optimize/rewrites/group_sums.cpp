// t.groupsum_daf(key, reduce_cols=c) becomes daf_shortcuts.groupsum_daf(t, key, reduce_cols=c).
#include "model/optimize/rewrites/rewrite.h"

namespace stagescope::optimize {

void planGroupSums(const Workbench& bench) {
    const Module& module = bench.module;
    const Nodes calls = bench.callsOf("groupsum_daf");
    const auto keyOf = [](const Node& call) -> const Node& { return argumentOf(call, 0, "colname"); };
    const auto subjectOf = [&](const Node& call) {
        return std::tuple(&scopeOf(statementOf(call)), module.text(receiverOf(call)),
                          module.text(keyOf(call)));
    };
    std::map<std::tuple<const Node*, std::string, std::string>, int> sums;
    for (const Node* call : calls) ++sums[subjectOf(*call)];

    for (const Node* call : calls) {
        if (!bench.plan.offers(module, *call)) continue;
        const Node& key = keyOf(*call);
        const Nodes loops = loopsAround(*call);
        const bool keyVaries = !loops.empty() && anyIn(key, [&](const Node& name) {
            return name.is("Name") && module.scopes.of(name).isBoundIn(*loops.back());
        });
        const bool repeatsOneKey = !keyVaries && (!loops.empty() || sums[subjectOf(*call)] > 1);
        if (argumentCount(*call) != 2 || !call->child("args") || !keywordArgument(*call, "reduce_cols") ||
            hasUnpackedArguments(*call)) {
            bench.plan.leave(module, *call, "it is not given just a column, by position, and reduce_cols=");
        } else if (!repeatsOneKey && !bench.settings.aggressive) {
            bench.plan.leave(module, *call,
                             "no other sum here has the same key; bundle_entity_vars_strategy: aggressive "
                             "takes those too");
        } else {
            bench.plan.takeAsFunction(module, *call, "the sums are made without copying each row",
                                      shortcutsName + ".groupsum_daf");
        }
    }
}

}  // namespace stagescope::optimize
