#include "model/advice/rules/pandas/rows.h"

#include "model/python/flow/bindings.h"

namespace stagescope::advice {

bool cellsKeepTheirTypes(const Site& site) {
    return site.types && !site.types->noText && !site.types->extension;
}

std::string rowsAsDicts(const Site& site, const Code& table, bool mayStop) {
    constexpr Count mostCellsAtOnce = 2'000'000;  // to_dict makes every row before the first is used
    if (!site.types || (site.types->noText && site.types->times) || !isAtom(*table)) return {};
    const Count columns = site.on.empty() ? 1 : site.on.front()->mostColumns;
    if (!mayStop && cellsKeepTheirTypes(site) && site.mostRows * columns <= mostCellsAtOnce)
        return fmt::format("{}.to_dict({})", table.text(), literal(*table.module, "records"));
    if (!isReference(*table)) return {};
    return fmt::format("(dict(zip({0}.columns, {1})) for {1} in {0}.to_numpy())", table.text(),
                       localName(table, "cells"));
}

bool suitsDicts(Program& program, const RowReads& reads) {
    return reads.attributes.empty() && std::ranges::all_of(reads.items, [&](const Code& read) {
               const Code column = read.child("slice");
               const bool isList = valueOf(column)->is("List");
               return !isList && (column->is("JoinedStr") || textsOf(program, column));
           });
}

Fix patchOfRows(const Site& site) {
    return Fix::patch(
        "Your code does not mind whether a whole number comes as 1 or as 1.0. That differs only if every "
        "column of the table holds numbers.",
        cellsKeepTheirTypes(site)
            ? "Each table had a column of text, so pandas converted nothing."
            : "The patch takes the cells from to_numpy(), which converts them in the same way.");
}

void keepCells(Fix& patch, const RowReads& reads) {
    for (const auto* cells : {&reads.items, &reads.gets, &reads.attributes}) {
        for (const Code& cell : *cells) patch.keep(cell);
    }
}

std::vector<const Site*> withCallsOnRows(const Site& site) {
    std::vector<const Site*> sites{&site};
    for (const Site* use : site.made ? site.made->uses : std::vector<const Site*>()) {
        if (use != &site && use->on.size() == 1) sites.push_back(use);
    }
    return sites;
}

}  // namespace stagescope::advice
