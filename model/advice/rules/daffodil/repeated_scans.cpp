// The two rules for a table that is scanned for one value after another: key-lookup and group-once.
#include <cmath>

#include "model/advice/facts/changes.h"
#include "model/advice/scans/index_patch.h"

namespace stagescope::advice {
namespace {

/// Whether a grouping would take under half as long as the scans did.
bool groupingPays(const Site& site, double scansOfEach) {
    constexpr double secondsPerRow = 0.15e-6;
    constexpr double secondsPerGroup = 4e-6;
    const double rows = site.on.front()->meanRows();
    const double grouping = rows * (secondsPerRow + secondsPerGroup / std::max(1.0, site.made->meanRows()));
    return 2 * grouping < scansOfEach * site.seconds / site.calls;
}

std::optional<Sighting> repeatedScans(const Subject& stage, const Site& site, bool findsOneRow) {
    constexpr double fewestScans = 3;
    if (!site.is({"select_where", "select_by_dict"}) || !site.made || site.on.empty() ||
        (site.made->mostRows <= 1) != findsOneRow)
        return {};
    const Tables& scanned = **std::ranges::min_element(site.on, {}, &Tables::tables);
    Count tables = 0;
    for (const Tables* one : site.on) tables += one->tables;
    const double scans = numberOf(quotient(site.calls, stage.facts.isRecorded ? tables : scanned.tables));
    if (scans < fewestScans) return {};

    const Code call = stage.program.callOf(site);
    const CallChain chain(stage.program, site.path, call);
    const auto scan = call ? scanOfDaf(call) : std::nullopt;
    if (stage.program.hasLine(site.path.front()) && !(scan && looksForManyValues(*scan, chain))) return {};

    constexpr double scansPerGrouping = 2;
    Sighting sighting = Sighting::of(
        {&site}, findsOneRow ? 7 : scans / scansPerGrouping,
        fmt::format("{} of {} took {}, and {}.", counted(site.calls, "scan"), scanned.name,
                    formatSeconds(site.seconds),
                    findsOneRow ? "none found more than one row"
                                : "found " + counted(std::llround(site.made->meanRows()), "row") +
                                      " each on average"));
    sighting.inferred = "which table was scanned";
    if (!scan) {
        sighting.evidence += " The source was not found, so that they test for equality is inferred.";
        return sighting;
    }
    // A group that is asked for twice is the same table both times.
    const bool resultsChange = stage.facts.isRecorded && changeTo(*site.made, [&](const Site& one) {
                                   return std::ranges::count(one.on, site.made) > 0;
                               });
    addIndexPatch(sighting, stage, *scan, chain,
                  {.mayMapToCells = findsOneRow,
                   .mayGroup = !resultsChange && groupingPays(site, scans),
                   .isAlwaysFound = site.made->rows == site.calls});
    return sighting;
}

}  // namespace

extern const Rule keyLookup = {
    .name = "key-lookup",
    .library = &libraries::daffodil,
    .habit = "A table is scanned for one key at a time",
    .cheaper =
        "records = {record[{column}]: record for record in {table}}  # once\nrecord = records.get({value})",
    .equalWhen =
        "The keys are unique, and the dict is kept up to date if the table changes. The result is a "
        "dict, and None if no row has the key.",
    .key = "bundle_entity_vars: true",
    .atSite = [](const Subject& stage, const Site& site) { return repeatedScans(stage, site, true); }};

extern const Rule groupOnce = {
    .name = "group-once",
    .library = &libraries::daffodil,
    .habit = "A table is scanned once for each value of a column",
    .cheaper =
        "groups = {table}.groupby({column})  # once\nrows = groups.get({value}, {table}.clone_empty())",
    .equalWhen = "The table does not change meanwhile, and any further test is made on the group.",
    .key = "bundle_entity_vars: true",
    .atSite = [](const Subject& stage, const Site& site) { return repeatedScans(stage, site, false); }};

}  // namespace stagescope::advice
