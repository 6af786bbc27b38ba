#include "model/advice/rules/pandas/rows.h"
#include "model/python/flow/loops.h"
#include "model/python/formulas/row_loops.h"

namespace stagescope::advice {
namespace {

/// `row.a` needs a named tuple, and then `row["b"]` must be spelled so too.
bool useTuples(Fix& patch, const RowReads& reads, const Code& row) {
    for (const Code& item : reads.items) {
        const Node& column = item->child("slice");
        const Node& holder = item->child("value");
        if (!isText(column) || localName(item.at(column), wordFor(column, "")) != column["value"] ||
            isInFormattedString(*item) || !holder.is("Name") ||
            &item.at(holder).variable() != &row.variable())
            return false;
        patch.add(*item.module, {holder.end, item->end, "." + column["value"]});
    }
    return reads.gets.empty();
}

Fix patchFor(const Subject& stage, const Site& site, const Code& call) {
    static const Pattern pair{"($label, $row)"};
    const Code target = call.parent().child("target");
    const Code table = call.receiver();
    const Match names = pair.match(target);
    if (call->field != "iter" || !names || isInFormattedString(*call)) return Fix::declined(awkwardLayout);
    const Code label = names["label"];
    const Code row = names["row"];
    const auto readsOfLabel = readsInLoop(label);
    const auto reads = readsInLoop(row) ? readsOfRow(stage.program, row) : std::nullopt;
    if (!reads) return Fix::declined("the code does more with a row than read single cells in the loop");
    const bool needsLabel = (*label)["id"] != "_" && (!readsOfLabel || !readsOfLabel->empty());
    if (needsLabel && !isReference(*table)) return Fix::declined(awkwardLayout);

    std::vector<Fix> forms;
    const auto addForm = [&](Fix patch, const std::string& rows) {
        if (!needsLabel) patch.replace(target, row.text());
        patch.replace(call, needsLabel ? fmt::format("zip({}.index, {})", table.text(), rows) : rows);
        keepCells(patch, *reads);
        forms.push_back(std::move(patch));
    };
    const bool mayStop =
        2 * site.made->tables < site.rows ||
        anyIn(*call->parent, [](const Node& node) { return node.isAny({"Break", "Return"}); });
    for (const CheapRows& dicts : rowsAsDicts(stage, site, table, *reads, mayStop))
        addForm(dicts.patch, dicts.code);

    // Tuples are read as the loop goes, and so would show what it has written to the table.
    const auto isChange = [&](const Site* use) { return use->method.ends_with("]=") && use->overlaps(site); };
    const auto changes = [&](const Tables* tables) { return std::ranges::any_of(tables->uses, isChange); };
    if (Fix patch = patchOfRows(site); cellsKeepTheirTypes(site) && isAtom(*table) &&
                                       std::ranges::none_of(site.on, changes) &&
                                       useTuples(patch, *reads, row))
        addForm(patch, table.text() + ".itertuples(index=False)");
    if (const std::optional<Fix> columns = loopAsColumns(call)) forms.push_back(*columns);
    return forms.empty() ? Fix::declined("no cheaper row would have the same cells") : Fix::ofForms(forms);
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    if (site.method != "iterrows" || !site.made) return {};
    const std::vector<const Site*> sites = withCallsOnRows(site);
    Sighting sighting =
        Sighting::of(sites, 8,
                     fmt::format("It took {} to make a Series for each of {}, and {} for the calls on those.",
                                 formatSeconds(site.seconds), counted(site.made->tables, "row"),
                                 formatSeconds(secondsOf(sites) - site.seconds)));
    const Code call = stage.source.callOf(site);
    if (!call) return sighting.withoutPatch(notInSource);
    sighting.words["table"] = call.receiver().text();
    sighting.fix = patchFor(stage, site, call);
    return sighting;
}

}  // namespace

extern const Rule iterrows = {
    .name = "iterrows",
    .library = &libraries::pandas,
    .habit = "A Series is made for each row of a loop",
    .cheaper = "for row in {table}.itertuples():\n    ...  # row.a for row['a'], and row.Index for the label",
    .equalWhen =
        "The loop only reads single cells, and does not rely on pandas making 1 into 1.0 "
        "in a row that has only numbers.",
    .atSite = find};

}  // namespace stagescope::advice
