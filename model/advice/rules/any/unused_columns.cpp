#include <re2/re2.h>

#include "model/advice/rules/rule.h"
#include "model/python/flow/bindings.h"
#include "model/python/tables/columns.h"

namespace stagescope::advice {
namespace {

/// Its name is not known then, so no patch can list it among the columns to read.
bool hasIndexByPlace(const Node& call) {
    const Node& index = keywordArgument(call, "index_col");
    return index.is("Constant") && !isText(index) &&
           index["value"].find_first_not_of("0123456789") == std::string::npos;
}

/// With the columns that the call itself names. None if an argument may depend on the places of columns.
std::optional<Columns> withOptions(Program& program, Columns columns, const Code& call) {
    constexpr std::string_view harmless =
        "sep delimiter encoding low_memory na_values keep_default_na dtype nrows thousands decimal "
        "sheet_name skiprows engine widths colspecs names con params";
    for (const Node* named : call->list("keywords")) {
        const std::string& name = (*named)["arg"];
        const Code value = call.at(named->child("value"));
        if (name == "index_col" && hasIndexByPlace(*call)) continue;
        if (name == "parse_dates" || name == "index_col" || name == "keyfield") {
            const auto texts = textsOf(program, value);
            if (!texts) return {};
            for (const std::string& text : *texts) {
                if (!text.empty()) columns.needed.insert(text);
                columns.others.erase(text);
            }
        } else if (!name.empty() && !isAmong(name, harmless)) {
            return {};
        }
    }
    return columns;
}

/// The level at which an argument can be added: the read itself, or a call of a helper that only passes its
/// keywords on to it.
std::optional<std::size_t> levelOfArguments(const CallChain& chain) {
    if (!chain[0]->parent->is("Return"))
        return hasUnpackedArguments(*chain[0]) ? std::nullopt : std::optional(0);
    const Node& rest = functionAround(*chain[0]).child("args").child("kwarg");
    const Node& passed = keywordArgument(*chain[0], "");
    const bool passesOn =
        rest && passed["id"] == rest["arg"] && chain[0].at(passed).variable().loads.size() == 1;
    return passesOn && chain.size() > 1 && !chain[1]->parent->is("Return") && !hasUnpackedArguments(*chain[1])
               ? std::optional(1)
               : std::nullopt;
}

/// Puts the names in the place of the star, if the query has just one and draws on one table.
bool selectColumns(Fix& patch, const Code& call, const Columns& columns) {
    static const RE2 ofOneTable(R"re((?is)(\w?["'\s]+select\s+)\*\s+from\s(.*))re");
    static const RE2 inTheWay(
        R"re((?i)\b(select|join|union|except|intersect|limit|offset|fetch|by\b.*\b\d+)\b)re");
    static const RE2 keyword(
        "(?i)all|and|as|by|case|check|column|current_.*|default|desc|end|from|group|in|index|key|limit|not|"
        "null|on|or|order|references|select|table|to|user|values|when|where");
    const Code given = call.child("args");
    const Code query = given->is("Name") && given.variable().loads.size() == 1 ? valueOf(given) : given;
    const std::set<std::string> names = columns.toRead();
    const auto isPlain = [](const std::string& name) {
        return RE2::FullMatch(name, R"([A-Za-z_]\w*)") && !RE2::FullMatch(name, keyword);
    };
    std::string start, rest;
    if (!query || !columns.others.empty() || !std::ranges::all_of(names, isPlain) ||
        !RE2::FullMatch(query.text(), ofOneTable, &start, &rest) || RE2::PartialMatch(rest, inTheWay))
        return false;
    patch.equalWhen += " The query puts its rows in order, or their order does not matter.";
    const std::size_t star = query->begin + start.size();
    patch.add(*call.module, {star, star + 1, joined({names.begin(), names.end()}, ", ")});
    return true;
}

Fix patchFor(const Subject& stage, const Site& site, const CallChain& chain, const Columns& columns) {
    // Without its last column of text, a row would have its numbers converted to one type.
    if (columns.goesByRows && !columns.usesText)
        return Fix::declined("the cells of a row might then get another type");
    const Module& module = *chain[0].module;
    Fix patch = Fix::patch("The code uses no other column.",
                           "Each line that can get the table names the columns that it uses.");
    patch.keep(chain[levelOfArguments(chain).value_or(0)], columns.toRead());
    if (site.method == "to_pandas_df") {
        const std::size_t name = startOfLastName(chain[0]->child("func"));
        patch.add(module, {name, name, fmt::format("select_cols({}).", literals(module, columns.needed))});
        return columns.others.empty() && argumentCount(*chain[0]) == 0 && !chain[0]->parent->is("Return")
                   ? patch
                   : Fix::declined("the columns cannot be selected before the call");
    }
    const auto level = levelOfArguments(chain);
    if (site.is({"read_sql", "read_sql_query"}))
        return level == 0U && selectColumns(patch, chain[0], columns)
                   ? patch
                   : Fix::declined("the query is no plain SELECT * of its own");
    if (!level) return Fix::declined("the call is shared by other reads, or its arguments are not known");
    const Code& call = chain[*level];
    const std::set<std::string> names = columns.toRead();
    std::string argument;
    if (site.method == "from_csv" && columns.others.empty() && stage.hasDaffodil("0.6.0"))
        argument = "include_cols=" + literals(*call.module, names);
    if (site.is({"read_parquet", "read_feather", "read_sql_table"}) && columns.others.empty())
        argument = "columns=" + literals(*call.module, names);
    if (site.is({"read_csv", "read_table", "read_excel", "read_fwf"}))
        argument = columns.others.empty()
                       ? "usecols=" + literals(*call.module, names)
                       : "usecols=lambda name: name in " + literals(*call.module, names, "{}");
    if (argument.empty()) return Fix::declined("the reader cannot be told these columns");
    return patch.addArgument(call, argument) ? patch : Fix::declined(awkwardLayout);
}

/// For a table whose every call was select_cols, which needs no source to tell.
std::optional<Sighting> ofSelection(const Subject& stage, const Site& site) {
    if (site.method != "select_cols" || !site.made) return {};
    for (const Tables* tables : site.on) {
        const Site* read = tables->maker;
        const Count kept = site.made->mostColumns;
        if (tables->how != "from_csv" || !read || 4 * kept > 3 * tables->mostColumns ||
            tables->callsOf("select_cols") > site.calls)
            continue;
        // A plain profile adds up all the tables that a helper read.
        if (stage.facts.isRecorded && !tables->areOnlyUsedBy({"select_cols", "__len__"})) continue;
        Sighting sighting =
            Sighting::of({&site}, 2,
                         fmt::format("{} were read at {}, and it took {} to keep {}.",
                                     counted(tables->mostColumns, "column"), read->path.front().site(),
                                     formatSeconds(site.seconds), kept));
        const double reading = read->elapsed * std::min(1.0, numberOf(quotient(site.calls, read->calls)));
        sighting.spent += reading;
        sighting.saving = savedBy(2, sighting.spent);
        if (site.calls >= read->calls) sighting.sites.push_back(read);
        if (read->path.front() != site.path.front()) sighting.cause = read->path.front();
        sighting.inferred = "which table it was, and that nothing else used it";
        sighting.words = {{"read", "Daf.from_csv(path, include_cols="}, {"remark", ""}};
        if (const Code call = stage.source.callOf(site); call && call->child("args"))
            sighting.words["columns"] = call.child("args").text();
        sighting.leastDaffodil = "0.6.0";
        return sighting.withoutPatch("the source does not show all that the table is used for");
    }
    return {};
}

/// The cheaper code, as far as its list of columns.
std::string narrowReadUpToColumns(const Site& site, const Code& call) {
    if (site.method == "to_pandas_df") return call.receiver().text() + ".select_cols(";
    if (site.method.starts_with("read_sql")) return call.child("func").text() + "(...)  # select only (";
    const std::string read = call.child("func").text() + "(path, ";
    if (site.method == "from_csv") return read + "include_cols=";
    return read + (site.is({"read_parquet", "read_feather"}) ? "columns=" : "usecols=");
}

std::optional<Sighting> ofRead(const Subject& stage, const Site& site) {
    if (!stage.facts.isRecorded || !site.made ||
        !site.is({"from_csv", "read_csv", "read_table", "read_fwf", "read_parquet", "read_feather",
                  "read_excel", "read_sql", "read_sql_query", "read_sql_table", "to_pandas_df"}))
        return {};
    const Code call = stage.source.callOf(site);
    if (!call) return {};
    const CallChain chain = stage.source.chainOf(site.path, call);
    std::optional<Columns> columns = columnsUsed(stage.program, chain, site.method != "from_csv");
    const auto level = levelOfArguments(chain);
    for (std::size_t at = 0; columns && at <= level.value_or(0); ++at)
        columns = withOptions(stage.program, *columns, chain[at]);
    if (!columns) return stage.passOver(site.path, "the code may use every column");
    if (columns->needed.size() + columns->others.size() == 0) return {};
    const auto used =
        static_cast<Count>(columns->needed.size() + columns->others.size() + columns->added.size());
    const Count width = site.made->mostColumns;
    if (4 * used > 3 * width || width - used < 2) return {};
    // Every column must still be scanned past, except when a table is converted.
    const double share =
        numberOf(quotient(width - used, width)) * (site.method == "to_pandas_df" ? 0.8 : 0.5);
    Sighting sighting = Sighting::of(
        {&site}, 1 / (1 - share),
        fmt::format("It took {} to make a table that had up to {}, of which the code names no more than {}.",
                    formatSeconds(site.seconds), counted(width, "column"), used));
    if (call->parent->is("Return") && site.path.size() > 1) sighting.cause = site.path[1];
    sighting.words = {{"columns", literals(*call.module, columns->toRead())},
                      {"read", narrowReadUpToColumns(site, call)}};
    sighting.words["remark"] =
        columns->others.empty() ? "" : "  # less any that the table does not start with";
    if (site.method == "from_csv") sighting.leastDaffodil = "0.6.0";
    if (hasIndexByPlace(*call) || hasIndexByPlace(*chain[level.value_or(0)])) {
        sighting.words["remark"] = "  # add the index's column, and give its name as index_col";
        sighting.fix = Fix::declined("the name of the index's column is not known");
    } else {
        sighting.fix = patchFor(stage, site, chain, *columns);
    }
    return sighting;
}

}  // namespace

extern const Rule unusedColumns = {
    .name = "unused-columns",
    .habit = "Columns are read and never used",
    .cheaper = "{read}{columns}){remark}",
    .equalWhen = "No other column is used, and the key column is among those kept.",
    .settings = {&optimize::Settings::filterColumns},
    .atSite = [](const Subject& stage, const Site& site) {
        const std::optional<Sighting> read = ofRead(stage, site);
        return read ? read : ofSelection(stage, site);
    }};

}  // namespace stagescope::advice
