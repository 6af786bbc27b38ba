#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    constexpr Count fewestRows = 5000;  // below that, nlargest is the slower
    if (site.method != "sort_values" || site.mostRows < fewestRows) return {};
    const Code sort = stage.source.callOf(site);
    const Code head = sort.at(callOn(*sort));
    if (!sort || methodOf(*head) != "head" || isInFormattedString(*sort)) return {};
    const Code by = sort.at(argumentOf(*sort, 0, "by"));
    const Node& ascending = keywordArgument(*sort, "ascending");
    if (argumentCount(*sort) != std::size_t(bool(by)) + bool(ascending) ||
        (ascending && ascending["type"] != "bool"))
        return stage.passOver(site.path, otherArguments);
    const Code count = sort.at(argumentOf(*head, 0, "n"));
    if (count->is("UnaryOp")) return stage.passOver(site.path, "all but the last rows are kept");
    Sighting sighting = Sighting::of({&site}, 2,
                                     fmt::format("It took {} to sort {}, of which only the first are kept.",
                                                 formatSeconds(site.seconds), counted(site.rows, "row")));
    Fix patch = Fix::patch(
        "The rows are sorted by columns of numbers or dates, and none of the first has the same as another.",
        "A run does not note what cells hold.");
    patch.add(*sort.module, {startOfLastName(sort->child("func")), head->end,
                             fmt::format("{}({}{})", ascending["value"] == "False" ? "nlargest" : "nsmallest",
                                         count ? count.text() : "5", by ? ", " + by.text() : "")});
    patch.keep(head);
    const std::string_view between =
        std::string_view(sort.module->syntax->source).substr(sort->end, head->child("func").end - sort->end);
    if (between.find(')') != std::string::npos) return stage.passOver(site.path, awkwardLayout);
    sighting.takePatch(patch, *sort.module);
    return sighting;
}

}  // namespace

extern const Rule sortThenHead = {.name = "sort-then-head",
                                  .library = &libraries::pandas,
                                  .habit = "A whole table is sorted for its first rows",
                                  .cheaper = "{instead}",
                                  .equalWhen = "No two of the first rows tie.",
                                  .atSite = find};

}  // namespace stagescope::advice
