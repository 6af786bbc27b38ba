#include "model/advice/facts/changes.h"

#include <set>

namespace stagescope::advice {
namespace {

bool onlyReads(const Site& site) {
    if (!site.isOfPandas()) {
        return site.method.starts_with("to_") || site.method.starts_with("select_") ||
               site.method.starts_with("group") || site.method.starts_with("multi_") ||
               site.method.starts_with("valuecounts_") || site.method.starts_with("split_") ||
               site.method.starts_with("iter_") || site.method.starts_with("daf_shortcuts.") ||
               site.is({"__getitem__", "__len__", "__bool__",    "__iter__",   "__contains__", "__eq__",
                        "__repr__",    "__str__", "clone_empty", "col",        "col_to_la",    "columns",
                        "copy",        "daf_sum", "icol",        "icol_to_la", "iloc",         "irow",
                        "irow_la",     "join",    "keys",        "len",        "num_cols",     "num_rows",
                        "reduce",      "shape",   "sum",         "transpose"});
    }
    if (site.is({"==", "!=", "<=", ">="})) return true;
    if (site.method.ends_with('=') || site.is({"del []", "insert", "pop", "update"})) return false;
    // With inplace=True these give no table.
    const bool mayBeInPlace =
        site.is({"bfill", "clip", "drop", "drop_duplicates", "dropna", "eval", "ffill", "fillna",
                 "interpolate", "mask", "query", "rename", "rename_axis", "replace", "reset_index",
                 "set_index", "sort_index", "sort_values", "where"});
    return !mayBeInPlace || (site.made && site.made->tables >= site.calls);
}

/// Of a Daf: it changes which rows the table has, but no row.
bool leavesRowsAlone(const Site& site) {
    return site.is({"append", "concat", "extend", "record_append", "set_keyfield", "sort_by_colname",
                    "sort_by_colnames"});
}

bool sharesRows(const Site& site) {
    return !site.isOfPandas() && site.made && !site.is({"clone_empty", "to_pandas_df"});
}

}  // namespace

const Site* changeTo(const Tables& tables, const std::function<bool(const Site&)>& matters) {
    std::set<const Tables*> seen{&tables};
    for (std::vector<const Tables*> pending{&tables}; !pending.empty();) {
        const Tables& relative = *pending.back();
        pending.pop_back();
        const auto follow = [&](const Tables* other) {
            if (seen.insert(other).second) pending.push_back(other);
        };
        for (const Site* use : relative.uses) {
            if (!onlyReads(*use) && (&relative == &tables || !leavesRowsAlone(*use)) && matters(*use))
                return use;
            if (sharesRows(*use)) follow(use->made);
        }
        if (relative.maker && sharesRows(*relative.maker)) {
            for (const Tables* source : relative.maker->on) follow(source);
        }
    }
    return nullptr;
}

const Site* changeDuring(const Site& site) {
    for (const Tables* tables : site.on) {
        if (tables == site.made) continue;
        if (const Site* change = changeTo(*tables, [&](const Site& one) { return one.overlaps(site); }))
            return change;
    }
    return nullptr;
}

const Site* anyChangeTo(const Tables& tables) {
    return changeTo(tables, [](const Site&) { return true; });
}

std::string callAndSite(const Site& site) {
    return site.method + " at " + site.path.front().site();
}

}  // namespace stagescope::advice
