#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

/// The join that is the only use of what this one made.
const Site* nextJoin(const Subject& stage, const Site& site) {
    if (site.method != "join" || !site.made || !site.made->areOnlyUsedBy({"join"}) ||
        site.made->callsOf("join") != site.calls)
        return nullptr;
    const Site* next = nullptr;
    for (const Site* use : site.made->uses) {
        const bool isLater = use->path.front().module == site.path.front().module && use->path > site.path;
        if (use != &site && (stage.facts.isRecorded || isLater) && (!next || use->path < next->path))
            next = use;
    }
    return next;
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    if (!nextJoin(stage, site)) return {};
    for (const Tables* tables : site.on) {
        if (tables->maker && nextJoin(stage, *tables->maker) == &site) return {};
    }
    std::vector<const Site*> links;
    Count joins = 0;
    for (const Site* link = &site; link && std::ranges::count(links, link) == 0;
         link = nextJoin(stage, *link)) {
        // Lookups keep every row, as only a left join does.
        const Code call = stage.source.callOf(*link);
        if (call && argumentOf(*call, 1, "how")["value"] != "left")
            return stage.passOver(link->path, "it is not a left join");
        links.push_back(link);
        joins += link->calls;
    }
    Sighting sighting =
        Sighting::of(links, 10,
                     fmt::format("{} in a chain took {}, on up to {}.", counted(joins, "join"),
                                 formatSeconds(secondsOf(links)), counted(site.made->mostRows, "row")));
    sighting.inferred = "which join followed which";
    if (const Code call = stage.source.callOf(site); call && call->child("args"))
        sighting.words = {{"table", call.receiver().text()}, {"other", call.child("args").text()}};
    return sighting;
}

}  // namespace

extern const Rule joinChain = {
    .name = "join-chain",
    .library = &libraries::daffodil,
    .habit = "A join's result is only joined again",
    .cheaper =
        "lookup = dict(zip({other}.col({other}.keyfield), {other}.col(column)))\n"
        "{table}.insert_col(column, [lookup.get(key, '') for key in {table}.col({table}.keyfield)])",
    .equalWhen =
        "They are left joins on one unique key and no column names clash. A join puts None where there is "
        "no match in Daffodil 0.5.13, and '' in 0.9.1. insert_col changes the table in place.",
    .settings = {&optimize::Settings::joinByLookups},
    .atSite = find};

}  // namespace stagescope::advice
