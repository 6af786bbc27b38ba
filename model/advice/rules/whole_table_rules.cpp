// Habits of reading, copying, joining and adding up whole tables.
#include <fmt/core.h>

#include "model/advice/rules/rule.h"
#include "model/base/text.h"
#include "model/table/units.h"

namespace stagescope::advice {
namespace {

bool feedsAJoin(const Site& site) {
    return site.method == "join" && site.made && site.made->areOnlyUsedBy({"join"});
}

std::optional<Sighting> joinChain(const Site& site) {
    if (!feedsAJoin(site)) return {};
    const auto follows = [](const Site& link) {
        return feedsAJoin(link) && link.made->callsOf("join") == link.calls ? link.nearest("join", 1)
                                                                            : nullptr;
    };
    for (const Tables* tables : site.targets()) {
        const Site* earlier = site.stage->find(tables->createdAt, tables->how);
        if (earlier && follows(*earlier) == &site) return {};
    }
    double seconds = 0;
    Count joins = 0;
    for (const Site* link = &site; link; link = follows(*link)) {
        seconds += link->seconds;
        joins += link->calls;
    }
    return Sighting{savedBy(10, seconds),
                    fmt::format("{} in a chain took {}, on up to {}.", counted(joins, "join"),
                                formatSeconds(seconds), counted(site.made->row->maxRows.value, "row"))};
}

std::optional<Sighting> deepCopy(const Site& site) {
    if (site.method != "copy" || !site.made ||
        !site.made->areOnlyUsedBy({"select_where", "select_by_dict", "select_cols", "select_record",
                                   "split_where", "col", "col_to_la", "columns", "groupby", "groupsum_daf",
                                   "join", "num_rows", "__len__", "to_csv_file", "to_csv_buff", "to_md",
                                   "to_lod"})) {
        return {};
    }
    constexpr double secondsPerDeepCell = 50e-9;  // a shallower copy takes under a fifth of this
    const double cells = static_cast<double>(site.made->row->rowsSum) * site.made->row->maxCols.value;
    const auto [module, call] = site.code();
    const auto saysDeep = [](const Node& part) {
        return part["value"] == "deep" || (part["arg"] == "deep" && part.child("value")["value"] != "False");
    };
    if (call ? !optimize::anyIn(*call, saysDeep) : site.seconds < secondsPerDeepCell * cells) return {};
    return Sighting{site.seconds,
                    fmt::format("It took {} to copy {}, which were then only read.",
                                formatSeconds(site.seconds), counted(site.made->row->rowsSum, "row"))};
}

std::optional<Sighting> unusedColumns(const Site& site) {
    if (site.method != "select_cols" || !site.made) return {};
    for (const Tables* tables : site.targets()) {
        const Site* read = site.stage->find(tables->createdAt, "from_csv");
        const Count kept = site.made->row->maxCols.value;
        if (tables->how != "from_csv" || !read || 4 * kept > 3 * tables->row->maxCols.value) continue;
        const double reading = read->seconds * std::min(1.0, numberOf(quotient(site.calls, read->calls)));
        return Sighting{.seconds = savedBy(2, site.seconds + reading),
                        .evidence = fmt::format("{} were read at {}, and it took {} to keep {}.",
                                                counted(tables->row->maxCols.value, "column"), read->name,
                                                formatSeconds(site.seconds), kept),
                        .cause = std::string(read->name == site.name ? "" : read->name)};
    }
    return {};
}

std::optional<Sighting> groupSums(const Site& site) {
    if ((site.method != "groupsum_daf" && site.method != "multi_groupsum") || !site.made) return {};
    for (const Tables* tables : site.targets()) {
        const Count sums =
            site.method == "groupsum_daf" ? tables->callsOf(site.method) : site.made->row->tables;
        const double each = numberOf(quotient(sums, tables->row->tables));
        // Roll-ups are cheap only if there are far fewer groups than rows.
        if (each < 2 || site.made->meanRows() * 100 > tables->meanRows()) continue;
        return Sighting{
            savedBy(0.9 * each, site.seconds),
            fmt::format("{} each went through the table made at {}; those here took {}.",
                        counted(sums, "group sum"), tables->createdAt, formatSeconds(site.seconds))};
    }
    return {};
}

}  // namespace

const std::vector<Rule> wholeTableRules = {
    {.name = "join-chain",
     .habit = "A join's result is only joined again",
     .cheaper = "lookup = dict(zip(other.col('key'), other.col('column')))\ntable.insert_col('column', "
                "[lookup.get(key, '') for key in table.col('key')])",
     .equalWhen = "They are left joins on one unique key and no column names clash. A join puts None where "
                  "there is no match in Daffodil 0.5.13, "
                  "and '' in 0.9.1. insert_col changes the table in place.",
     .key = "main_id_addition_approach: case_based_join",
     .atSite = joinChain},
    {.name = "deep-copy",
     .habit = "A deep copy is only read",
     .cheaper = "work = table  # no copy",
     .equalWhen = "No cell of the table, or of a selection from it, is changed in place later.",
     .atSite = deepCopy},
    {.name = "unused-columns",
     .habit = "Columns are read and then dropped",
     .cheaper = "table = Daf.from_csv(path, include_cols=['a', 'b'])",
     .equalWhen = "No other column is used, and the key column is among those kept.",
     .key = "enable_input_columns_filtering: true",
     .leastDaffodil = "0.6.0",
     .atSite = unusedColumns},
    {.name = "group-sums",
     .habit = "One table is added up several times, by different keys",
     .cheaper = "fine = table.groupby_cols_reduce(keys, Daf.sum_da, reduce_cols=sums)\nby_key = "
                "fine.groupsum_daf(key, reduce_cols=sums)",
     .equalWhen = "The values are integers. Sums of floats can differ in their last digits.",
     .key = "bundle_entity_vars: true, bundle_entity_vars_strategy: aggressive",
     .atSite = groupSums},
};

}  // namespace stagescope::advice
