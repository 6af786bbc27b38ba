#include "model/advice/rules/rule.h"
#include "model/python/tables/rows.h"

namespace stagescope::advice {
namespace {

const Pattern filter{"$table.select_where($test)"};

/// The items of a dict that makes the same test; none if the lambda tests anything else.
std::optional<std::vector<std::string>> itemsOf(const Code& lambda) {
    const RowTest test = testOf(lambda);
    if (test.testsMore || lambda->child("args").child("defaults")) return {};
    // A value is now worked out once, and even if no row gets as far as its test.
    const auto mayMatter = [](const Node& node) { return node.isAny({"Call", "NamedExpr"}); };
    std::vector<std::string> items;
    std::set<std::string> columns;
    for (const auto& [cell, column, value] : test.equalities) {
        if (anyIn(*cell, mayMatter) || anyIn(*value, mayMatter) || !columns.insert(column.text()).second)
            return {};
        items.push_back(column.text() + ": " + value.text());
    }
    return items;
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    // Most of a scan of a tiny table goes on making the result, which select_by_dict must do too.
    constexpr double leastSecondsEach = 50e-6;
    if (site.method != "select_where" || site.seconds < leastSecondsEach * site.calls) return {};
    const Code call = stage.source.callOf(site);
    const Match match = filter.match(call);
    if (!match) return {};
    const auto items = itemsOf(match["test"]);
    if (!items)
        return stage.passOver(site.path, testOf(match["test"]).testsMore
                                             ? "its test is not one of equality alone"
                                             : "its test has a call or a default, or names a column twice");
    Sighting sighting =
        Sighting::of({&site}, 7,
                     fmt::format("{} took {} to test {} for equality.", counted(site.calls, "scan"),
                                 formatSeconds(site.seconds), counted(std::ssize(*items), "column")));
    const std::string selector = "{" + joined(*items, ", ") + "}";
    sighting.words = {{"table", match["table"].text()}, {"selector", selector}};
    if (!stage.hasDaffodil("0.7.0"))
        return sighting.withoutPatch(
            "before Daffodil 0.7.0, select_by_dict copies the rows that select_where shares");
    if (site.raised > 0)
        return sighting.withoutPatch("a call raised an error, which select_by_dict would not");
    if (isInFormattedString(*call)) return sighting.withoutPatch(awkwardLayout);
    sighting.fix = Fix::patch(
        "The table has the column. If it does not, select_where raises an error and select_by_dict finds "
        "nothing.",
        stage.facts.isRecorded ? "No call raised an error."
                               : "A plain profile leaves out calls that raised an error.");
    sighting.fix.keep(call);
    sighting.fix.add(*call.module,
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
