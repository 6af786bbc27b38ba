#include "model/advice/rules/rule.h"
#include "model/python/flow/loops.h"
#include "model/python/tables/columns.h"

namespace stagescope::advice {
namespace {

const Pattern slice{"$table[$rows, $column].to_list(...)"};

/// A Daf with no columns has an empty to_lod(), but col_to_la raises an error.
Fix patchFor(const Subject& stage, const Site& site) {
    const auto hasColumns = [](const Tables* tables) {
        return tables->how != "Daf()" || tables->rows >= tables->tables * tables->mostRows;
    };
    const bool isKnown =
        stage.facts.isRecorded && site.mostRows > 0 && std::ranges::all_of(site.on, hasColumns);
    return Fix::patch("The table has the column even if it has no rows, and does not change meanwhile.",
                      isKnown ? "Each table had rows, or was read or taken from another."
                              : "The run does not show whether each table had columns.");
}

std::optional<Sighting> ofSlice(const Subject& stage, const Site& site) {
    if (!site.made || site.made->mostColumns != 1 || site.made->mostRows < 2 ||
        !site.made->areOnlyUsedBy({"to_list"}))
        return {};
    const Code call = stage.source.onlyAt(site.path.front(), slice);
    const Match match = slice.match(call);
    const bool takesAllRows =
        call ? match["rows"].text() == ":" : stage.facts.isRecorded && site.made->rows == site.rows;
    if (!takesAllRows) return stage.passOver(site.path, "it takes only some of the rows");
    std::vector<const Site*> sites{&site};
    if (const Site* unwrapping = stage.facts.find(site.path, "to_list")) sites.push_back(unwrapping);
    Sighting sighting =
        Sighting::of(sites, 10,
                     fmt::format("It took {} to make and unwrap {} of one whole column.",
                                 formatSeconds(secondsOf(sites)), counted(site.made->tables, "table")));
    if (!call) return sighting.withoutPatch(notInSource);
    sighting.takeWordsOf(match);
    if (argumentCount(*call) > 0) return sighting.withoutPatch(otherArguments);
    if (!isText(*match["column"])) return sighting.withoutPatch("the column may not be given by its name");
    if (match["table"]->begin != call->begin || isInFormattedString(*call))
        return sighting.withoutPatch(awkwardLayout);
    sighting.fix = patchFor(stage, site);
    sighting.fix.keep(call);
    sighting.fix.add(*call.module,
                     {match["table"]->end, call->end, ".col_to_la(" + match["column"].text() + ")"});
    return sighting;
}

/// Of `for row in table.to_lod()`, where the loop's own code reads every cell.
Fix loopPatch(const Subject& stage, const Site& site, const Code& call,
              const std::map<std::string, std::vector<Code>>& cells) {
    const Code target = call.parent().child("target");
    const Code table = call.receiver();
    const Code loop = call->parent->is("For") ? call.parent() : call.parent().parent();
    if (call->field != "iter" || !readsInLoop(target) || target.variable().isBoundIn(loop->child("body")))
        return Fix::declined("the rows are used outside one loop");
    if ((cells.size() > 1 && !isReference(*table)) || isInFormattedString(*call))
        return Fix::declined(awkwardLayout);
    Fix patch = patchFor(stage, site);
    std::vector<std::string> names, lists;
    for (const auto& [column, reads] : cells) {
        const Code named = reads.front().child("slice");
        if (!staysTheSameIn({column, named, {named}}, *loop))
            return Fix::declined("the column may change during the loop");
        const Code scope = loop->is("For") ? loop.at(scopeOf(*loop)) : loop;
        std::string name = localName(scope, isText(*named) ? wordFor(*named, "value") : "value");
        if (std::ranges::count(names, name) > 0) name = localName(scope, "other");
        for (const Code& read : reads) {
            if (!loop->contains(*read) || read->child("value")["id"] != (*target)["id"] ||
                isInFormattedString(*read))
                return Fix::declined("a cell is read in other code, or in a formatted string");
            patch.replace(read, name);
            patch.keep(read);
        }
        names.push_back(name);
        lists.push_back(fmt::format("{}.col_to_la({})", table.text(), column));
    }
    patch.replace(target, joined(names, ", "));
    if (lists.size() > 1) {
        patch.replace(call, "zip(" + joined(lists, ", ") + ")");
    } else {
        patch.add(*call.module, {startOfLastName(call->child("func")), call->end,
                                 "col_to_la(" + cells.begin()->first + ")"});
    }
    return patch;
}

std::optional<Sighting> ofRows(const Subject& stage, const Site& site) {
    constexpr std::size_t mostColumns = 2;
    const Code call = stage.source.callOf(site);
    const CallChain chain = stage.source.chainOf(site.path, call);
    const Uses lists = call ? usesOf(stage.program, call, &chain) : std::nullopt;
    if (!lists) return {};
    std::map<std::string, std::vector<Code>> cells;
    for (const Code& list : *lists) {
        const auto reads =
            list->field == "iter" ? readsOfRow(stage.program, list.parent().child("target")) : std::nullopt;
        if (!reads || !reads->gets.empty() || !reads->attributes.empty())
            return stage.passOver(site.path, "the code uses whole rows");
        for (const Code& read : reads->items) {
            const Code column = read.child("slice");
            const Node& loop = list->parent->is("For") ? *list->parent : *list->parent->parent;
            if (!isText(*column) &&
                !(loop.contains(*read) && staysTheSameIn({column.text(), column, {column}}, loop)))
                return {};
            cells[column.text()].push_back(read);
        }
    }
    const auto isNarrow = [&](const Tables* tables) { return tables->mostColumns <= std::ssize(cells); };
    if (cells.empty() || cells.size() > mostColumns ||
        (stage.facts.isRecorded && std::ranges::all_of(site.on, isNarrow)))
        return {};
    Sighting sighting = Sighting::of(
        {&site}, 10 / static_cast<double>(cells.size()),
        fmt::format("{} of to_lod took {}, and the code reads {} of each row.", counted(site.calls, "call"),
                    formatSeconds(site.seconds), cells.size() == 1 ? "one column" : "two columns"));
    sighting.words = {{"table", call.receiver().text()}, {"column", cells.begin()->first}};
    sighting.fix = loopPatch(stage, site, call, cells);
    return sighting;
}

}  // namespace

extern const Rule oneColumn = {
    .name = "one-column",
    .library = &libraries::daffodil,
    .habit = "Rows or a table are made to get at a column or two",
    .cheaper = "{table}.col_to_la({column})  # and zip() for two",
    .equalWhen = "No other column is used, and the table has the column even if it has no rows.",
    .atSite = [](const Subject& stage, const Site& site) {
        if (site.method == "__getitem__") return ofSlice(stage, site);
        return site.method == "to_lod" ? ofRows(stage, site) : std::nullopt;
    }};

}  // namespace stagescope::advice
