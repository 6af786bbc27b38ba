#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

/// The result of a selection shares its origin with any column that the same line takes. So its size is told
/// by the calls that were made on it further on.
std::optional<Count> rowsKeptBy(const Site& filter) {
    if (!filter.made) return {};
    std::optional<Count> rows;
    if (filter.made->tables == filter.calls && filter.made->mostRows < filter.mostRows)
        return filter.made->mostRows;
    for (const Site* use : filter.made->uses) {
        if (use->mostRows < filter.mostRows) rows = std::max(rows.value_or(0), use->mostRows);
    }
    return rows;
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    if (!site.is({"merge", "join"}) || !site.made || !site.made->takers.empty()) return {};
    Count given = 0;
    for (const auto* inputs : {&site.on, &site.took}) {
        for (const Tables* tables : *inputs) given = std::max(given, tables->mostRows);
    }
    const Count merged = site.made->mostRows;
    if (merged < 3 * given) return {};
    const Site* filter = nullptr;
    std::vector<const Site*> sites{&site};
    for (const Site* use : site.made->uses) {
        const bool filters = use->method == "query" || (use->is({"[]", "loc[]"}) && !use->took.empty());
        if ((filters && filter) || (!filters && !use->is({"[]", ".column", "len()"}))) return {};
        if (filters) filter = use;
        sites.push_back(use);
    }
    const std::optional<Count> kept = filter ? rowsKeptBy(*filter) : std::nullopt;
    if (!kept || 2 * *kept > merged) return stage.passOver(site.path, "no filter drops most of its rows");
    Sighting sighting = Sighting::of(
        sites, std::min(2.0, numberOf(quotient(merged, std::max(*kept, given)))),
        fmt::format("It made {} from tables of up to {}, and the filter at {} kept {}. Both took {}.",
                    counted(merged, "row"), withThousands(given), filter->path.front().site(),
                    withThousands(*kept), formatSeconds(secondsOf(sites))));
    if (site.made->bytesAtPeak > 0) sighting.bytes = site.made->bytesAtPeak;
    if (const Code call = stage.source.callOf(site); call && !site.on.empty())
        sighting.words["table"] = call.receiver().text();
    return sighting;
}

}  // namespace

extern const Rule mergeThenFilter = {
    .name = "merge-then-filter",
    .library = &libraries::pandas,
    .habit = "A merge multiplies rows, and a filter drops most of them",
    .cheaper =
        "{table}[test].merge(other, on=key)  # if the test is of one side\n"
        "{table}.merge(other, on=[key, second])  # if it is that two columns are equal\n"
        "pd.merge_asof({table}, other, by=key, left_on=value, right_on=start)  # if it is of a range",
    .equalWhen =
        "It is an inner merge. For merge_asof, both tables are sorted by the value, each value lies in one "
        "range, and the order of the rows does not matter.",
    .atSite = find};

}  // namespace stagescope::advice
