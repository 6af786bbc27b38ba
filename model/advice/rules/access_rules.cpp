// Habits of getting at, and adding, single cells, rows and columns.
#include <fmt/core.h>

#include "model/advice/rules/rule.h"
#include "model/base/text.h"
#include "model/table/units.h"

namespace stagescope::advice {
namespace {

std::optional<Sighting> appendThenLookup(const Site& site) {
    constexpr Count fewestLookups = 100;
    constexpr double slowLookup = 10e-6;  // one that rebuilds no index takes about 2 µs
    const bool looksUp = site.method == "select_record" || site.method == "select_krows" ||
                         site.method == "keys" || site.method == "__contains__";
    if (!looksUp || site.calls < fewestLookups || site.seconds < slowLookup * site.calls) return {};
    for (const Tables* tables : site.targets()) {
        if (tables->row->keyed == 0 || tables->callsOf("append") < fewestLookups) continue;
        const Site* append = site.nearest("append");
        return Sighting{.seconds = savedBy(30, site.seconds),
                        .evidence = fmt::format(
                            "{} took {} each, as each of {} dropped the index of the table made at {}.",
                            counted(site.calls, "lookup"), formatSeconds(site.seconds / site.calls),
                            counted(tables->callsOf("append"), "append"), tables->createdAt),
                        .cause = std::string(append ? append->name : "")};
    }
    return {};
}

std::optional<Sighting> cellAccess(const Site& site) {
    if (site.method != "__getitem__" || !site.made || site.made->row->maxRows.value > 1 ||
        site.made->row->maxCols.value > 1 || !site.made->areOnlyUsedBy({"to_value"}))
        return {};
    const Site* unwrapping = site.stage->find(site.name, "to_value");
    const double seconds = site.seconds + (unwrapping ? unwrapping->seconds : 0);
    return Sighting{savedBy(40, seconds),
                    fmt::format("It took {} to make and unwrap {} of one cell.", formatSeconds(seconds),
                                counted(site.made->row->tables, "table"))};
}

bool usesOneColumn(const Site& site) {
    if (site.method == "__getitem__")
        return site.made && site.made->row->maxCols.value == 1 && site.made->row->maxRows.value > 1 &&
               site.made->areOnlyUsedBy({"to_list"});
    if (site.method != "to_lod") return false;
    const auto [module, call] = site.code();
    if (!call) return false;
    const auto usesOfValue = [&module = *module](const Node& value) {
        const Node& name = optimize::assignedName(*value.parent);
        return name ? module.scopes.of(name).loads : Nodes{&value};
    };
    std::set<std::string> columns;
    for (const Node* rows : usesOfValue(*call)) {
        const Node& target = rows->parent->child("target");
        if (rows->field != "iter" || !target.is("Name")) return false;
        for (const Node* row : module->scopes.of(target).loads) {
            if (!optimize::isText(optimize::columnReadBy(*row))) return false;
            columns.insert(optimize::columnReadBy(*row)["value"]);
        }
    }
    return columns.size() == 1;
}

std::optional<Sighting> oneColumn(const Site& site) {
    if (!usesOneColumn(site)) return {};
    return Sighting{savedBy(10, site.seconds),
                    fmt::format("{} of {} took {}, and one column was used.", counted(site.calls, "call"),
                                site.method, formatSeconds(site.seconds))};
}

std::optional<Sighting> appendLoop(const Site& site) {
    if (site.method != "append") return {};
    for (const Tables* tables : site.targets()) {
        constexpr Count fewestEach = 100;
        if (tables->row->keyed > 0 || site.calls < fewestEach * tables->row->tables) continue;
        return Sighting{savedBy(4, site.seconds), fmt::format("{} took {}.", counted(site.calls, "append"),
                                                              formatSeconds(site.seconds))};
    }
    return {};
}

}  // namespace

const std::vector<Rule> accessRules = {
    {.name = "append-then-lookup",
     .habit = "Appends and key lookups take turns",
     .cheaper = "table.record_append(record)  # keeps the index",
     .equalWhen = "The keys are unique: record_append replaces a row that has the same key.",
     .key = "bundle_entity_vars: true",
     .atSite = appendThenLookup},
    {.name = "cell-access",
     .habit = "A table is made to get at one cell",
     .cheaper = "value = table.irow_la(i)[table.hd['column']]",
     .equalWhen = "i is the position of a row that exists, and not a key.",
     .atSite = cellAccess},
    {.name = "one-column",
     .habit = "Rows or a table are made to get at one column",
     .cheaper = "values = table.col_to_la('column')",
     .equalWhen = "No other column is used.",
     .atSite = oneColumn},
    {.name = "append-loop",
     .habit = "A table is built one append at a time",
     .cheaper = "rows.append([...])  # in the loop\ntable = Daf(cols=cols, lol=rows)",
     .equalWhen =
         "Each row is a new list with every column in order, and the table is not read until it is whole.",
     .atSite = appendLoop},
};

}  // namespace stagescope::advice
