#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    static const Pattern grouping{"$table.groupby(...)"};
    if (!site.method.starts_with("groupby.") || !site.made || site.made->mostRows <= 2 * site.mostRows)
        return {};
    const Code call = stage.source.onlyAt(site.path.front(), grouping);
    const Code observed = call.at(keywordArgument(*call, "observed"));
    if (!call || hasUnpackedArguments(*call) || site.is({"groupby.apply"})) return {};
    Sighting sighting =
        Sighting::of({&site}, 2,
                     fmt::format("It took {} to make {} from a table of {}.", formatSeconds(site.seconds),
                                 counted(site.made->mostRows, "group"), counted(site.mostRows, "row")));
    const auto dropsMost = [&](const Site* use) { return use->made && use->made->mostRows <= site.mostRows; };
    if (std::ranges::none_of(site.made->uses, dropsMost))
        return stage.passOver(site.path, "the empty groups are kept");
    Fix patch = Fix::patch(
        "The code drops the groups that have no row, and does not mind that whole numbers stay whole.",
        "A later call kept no more groups than there were rows.");
    if (observed) patch.replace(observed, "True");
    if (!observed && !patch.addArgument(call, "observed=True"))
        return stage.passOver(site.path, awkwardLayout);
    sighting.fix = patch;
    sighting.words["table"] = call.receiver().text();
    for (const Site* use : site.made->uses) sighting.otherLines.push_back(use->path.front());
    return sighting;
}

}  // namespace

extern const Rule emptyGroups = {.name = "empty-groups",
                                 .library = &libraries::pandas,
                                 .habit = "A group is made for each combination of categories",
                                 .cheaper = "{table}.groupby(..., observed=True)",
                                 .equalWhen = "The groups that have no row are not needed.",
                                 .atSite = find};

}  // namespace stagescope::advice
