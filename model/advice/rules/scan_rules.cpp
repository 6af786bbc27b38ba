// Habits of select_where.
#include <fmt/core.h>

#include <algorithm>

#include "model/advice/rules/rule.h"
#include "model/base/text.h"
#include "model/table/units.h"

namespace stagescope::advice {
namespace {

constexpr double fewestScans = 3;

/// How often each table is scanned, if the site may be one that scans the same table for one value after
/// another.
std::optional<double> repeatedScans(const Site& site) {
    if (site.method != "select_where" || !site.made || site.calls < fewestScans) return {};
    double scans = 0;
    for (const Tables* tables : site.targets())
        scans = std::max(scans, numberOf(quotient(site.calls, tables->row->tables)));
    if (scans < fewestScans) return {};
    const auto [module, call] = site.code();
    if (!call || !optimize::argumentOf(*call, 0, "where").is("Lambda")) return scans;
    const auto equality = optimize::equalityOf(*module, optimize::argumentOf(*call, 0, "where"));
    return equality && !equality->value->is("Constant") ? std::optional(scans) : std::nullopt;
}

std::optional<Sighting> keyLookup(const Site& site) {
    if (!site.made || site.made->row->maxRows.value > 1 || !repeatedScans(site)) return {};
    return Sighting{savedBy(7, site.seconds),
                    fmt::format("{} took {}, and none found more than one row.", counted(site.calls, "scan"),
                                formatSeconds(site.seconds))};
}

std::optional<Sighting> groupOnce(const Site& site) {
    const auto scans = repeatedScans(site);
    if (!scans) return {};
    constexpr double scansPerGrouping = 2;
    return Sighting{
        savedBy(*scans / scansPerGrouping, site.seconds),
        fmt::format("{} took {}, and found {} each on average.", counted(site.calls, "scan"),
                    formatSeconds(site.seconds), counted(std::llround(site.made->meanRows()), "row"))};
}

std::optional<Sighting> chainedFilters(const Site& site) {
    if (site.method != "select_where" || !site.made || !site.made->areOnlyUsedBy({"select_where"}) ||
        site.made->callsOf("select_where") > site.made->row->tables)
        return {};
    const Site* next = site.nearest("select_where", 1);
    const double seconds = site.seconds + (next && next->calls == site.calls ? next->seconds : 0);
    return Sighting{
        std::min(site.seconds, savedBy(1.4, seconds)),
        fmt::format("It took {} to make {} that {} only filtered again.", formatSeconds(site.seconds),
                    counted(site.made->row->tables, "table"), site.made->row->tables == 1 ? "was" : "were")};
}

std::optional<Sighting> equalityFilter(const Site& site) {
    if (site.method != "select_where") return {};
    const auto [module, call] = site.code();
    if (!call || !optimize::equalityOf(*module, optimize::argumentOf(*call, 0, "where"))) return {};
    const Node& test = optimize::argumentOf(*call, 0, "where").child("body");
    const Nodes parts = test.is("BoolOp") ? test.children : Nodes{&test};
    const auto comparesACell = [](const Node* part) {
        return (*part)["ops"] == "Eq" &&
               (part->children[0]->is("Subscript") || part->children[1]->is("Subscript"));
    };
    // Most of a scan of a tiny table goes on making the result, which select_by_dict must do too.
    constexpr double leastSecondsEach = 100e-6;
    if (!std::all_of(parts.begin(), parts.end(), comparesACell) ||
        site.seconds < leastSecondsEach * site.calls)
        return {};
    return Sighting{savedBy(7, site.seconds),
                    fmt::format("{} took {} to test {} for equality.", counted(site.calls, "scan"),
                                formatSeconds(site.seconds), counted(parts.size(), "column"))};
}

}  // namespace

const std::vector<Rule> scanRules = {
    {.name = "key-lookup",
     .habit = "A table is scanned for one key at a time",
     .cheaper = "table.set_keyfield('key')  # once\nrecord = table.select_record(value)",
     .equalWhen = "The keys are unique. The result is a dict, and {} if no row has the key.",
     .key = "bundle_entity_vars: true",
     .atSite = keyLookup},
    {.name = "group-once",
     .habit = "A table is scanned once for each value of a column",
     .cheaper = "for value, rows in table.groupby('column').items():\n    ...",
     .equalWhen = "The test is one of equality and the table does not change meanwhile. A value that no row "
                  "has gets no group. "
                  "Whether a group shares its rows with the table depends on Daffodil's version.",
     .key = "bundle_entity_vars: true",
     .atSite = groupOnce},
    {.name = "chained-filters",
     .habit = "A filter's result is only filtered again",
     .cheaper = "table.select_where(lambda row: first(row) and second(row))",
     .equalWhen = "The tests have no effects, and nothing else uses the table between them.",
     .key = "bundle_input_vars: true",
     .atSite = chainedFilters},
    {.name = "equality-filter",
     .habit = "A filter calls a function to test for equality",
     .cheaper = "table.select_by_dict({'column': value})",
     .equalWhen =
         "The test has only == and 'and', the value does not depend on the row, and the column exists.",
     .atSite = equalityFilter},
};

}  // namespace stagescope::advice
