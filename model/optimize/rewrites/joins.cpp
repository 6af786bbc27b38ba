// a.join(b, how="left") becomes daf_shortcuts.join(a, b, how="left").
#include "model/optimize/rewrites/rewrite.h"

namespace stagescope::optimize {
namespace {

bool importsAny(const Module& module, std::initializer_list<std::string_view> libraries) {
    return anyIn(module.syntax->module(), [&](const Node& node) {
        const std::string& name =
            node.is("alias") && node.parent->is("Import") ? node["name"] : node["module"];
        return std::ranges::count(libraries, name.substr(0, name.find('.'))) > 0;
    });
}

}  // namespace

void planJoins(const Workbench& bench) {
    const Module& module = bench.module;
    static const std::set<std::string> kinds = {"inner", "left", "right", "outer"};
    std::optional<bool> usesOtherTables;
    for (const Node* call : bench.callsOf("join")) {
        // Strings, paths and threads have a join too, which is given no such argument.
        const Node& how = argumentOf(*call, 1, "how");
        if (!keywordArgument(*call, "how") &&
            (!kinds.contains(how["value"]) || receiverOf(*call)["attr"] == "path"))
            continue;
        if (!bench.plan.offers(module, *call)) continue;
        if (!usesOtherTables)
            usesOtherTables =
                importsAny(module, {"pandas", "polars", "pyspark"}) && !importsAny(module, {"daffodil"});
        if (*usesOtherTables) {
            bench.plan.leave(module, *call, "the module's tables seem to be those of another library");
        } else if (!isText(how) || how["value"] != "left") {
            bench.plan.leave(module, *call, "it is not sure to be a left join");
        } else if (argumentCount(*call) != 2 || !call->child("args") || hasUnpackedArguments(*call)) {
            bench.plan.leave(module, *call, "it has arguments other than a table and 'how'");
        } else {
            bench.plan.takeAsFunction(module, *call, "the join makes one lookup for each row",
                                      shortcutsName + ".join");
        }
    }
}

}  // namespace stagescope::optimize
