#include "model/advice/rules/rule.h"
#include "model/optimize/code/row_tests.h"

namespace stagescope::advice {
namespace {

/// The items of a dict that makes the same test; none if the lambda tests anything else.
std::optional<std::vector<std::string>> itemsOf(const Code& lambda) {
    const Node& parameter = optimize::rowParameterOf(*lambda);
    if (!parameter || lambda->child("args").child("defaults")) return {};
    Code test = lambda.child("body");
    if (callsBuiltin(test, {"bool"})) test = test.child("args");
    const auto isRow = [&](const Node& node) { return node["id"] == parameter["arg"]; };
    std::vector<std::string> items;
    std::set<std::string> columns;
    for (const Node* part :
         test->is("BoolOp") && (*test)["op"] == "And" ? test->children : Nodes{test.node}) {
        if ((*part)["ops"] != "Eq") return {};
        const bool isCellFirst = isRow(part->children[0]->child("value"));
        const Node& cell = *part->children[isCellFirst ? 0 : 1];
        const Node& value = *part->children[isCellFirst ? 1 : 0];
        // A value is now worked out once, and even if no row gets as far as its test.
        const auto mayMatter = [&](const Node& node) {
            return isRow(node) || node.isAny({"Call", "NamedExpr"});
        };
        if (!cell.is("Subscript") || !isRow(cell.child("value")) || anyIn(value, mayMatter) ||
            anyIn(cell.child("slice"), mayMatter))
            return {};
        const std::string column = lambda.at(cell.child("slice")).text();
        if (!columns.insert(column).second) return {};
        items.push_back(column + ": " + lambda.at(value).text());
    }
    return items;
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    // Most of a scan of a tiny table goes on making the result, which select_by_dict must do too.
    constexpr double leastSecondsEach = 50e-6;
    if (site.method != "select_where" || site.seconds < leastSecondsEach * site.calls) return {};
    const Code call = stage.program.callOf(site);
    const auto items = call && argumentCount(*call) == 1 ? itemsOf(call.child("args")) : std::nullopt;
    if (!items) return {};
    Sighting sighting =
        Sighting::of({&site}, 7,
                     fmt::format("{} took {} to test {} for equality.", counted(site.calls, "scan"),
                                 formatSeconds(site.seconds), counted(std::ssize(*items), "column")));
    const std::string selector = "{" + joined(*items, ", ") + "}";
    sighting.words = {{"table", call.receiver().text()}, {"selector", selector}};
    // Before 0.7.0 select_by_dict copies the rows, which select_where shares.
    if (site.raised > 0 || isInFormattedString(*call) || !stage.hasDaffodil("0.7.0")) return sighting;
    Patch& patch = sighting.patch.emplace(
        Patch{.equalWhen = "The table has the column. If it does not, select_where raises an error and "
                           "select_by_dict finds nothing.",
              .isBorneOut = stage.facts.isRecorded,
              .check = stage.facts.isRecorded ? "No call raised an error."
                                              : "A plain profile leaves out calls that raised an error."});
    patch.add(*call.module,
              {startOfLastName(call->child("func")), call->end, "select_by_dict(" + selector + ")"});
    return sighting;
}

}  // namespace

extern const Rule equalityFilter = {
    .name = "equality-filter",
    .library = &libraries::daffodil,
    .habit = "A filter calls a function to test for equality",
    .cheaper = "{table}.select_by_dict({selector})",
    .equalWhen = "The table has the columns, and no cell of the result is changed in place.",
    .atSite = find};

}  // namespace stagescope::advice
