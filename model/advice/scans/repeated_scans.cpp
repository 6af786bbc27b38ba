#include "model/advice/scans/repeated_scans.h"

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

}  // namespace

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

    const Code call = stage.source.callOf(site);
    const CallChain chain = stage.source.chainOf(site.path, call);
    const auto scan = call ? scanOfDaf(call) : std::nullopt;
    if (stage.source.hasLine(site.path.front()) && !(scan && looksForManyValues(*scan, chain)))
        return stage.passOver(site.path, scan ? "it looks for the same value each time"
                                              : "its test does not start with row[column] == value");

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
        return sighting.withoutPatch(notInSource);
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

}  // namespace stagescope::advice
