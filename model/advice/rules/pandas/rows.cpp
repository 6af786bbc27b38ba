#include "model/advice/rules/pandas/rows.h"

#include "model/python/flow/bindings.h"

namespace stagescope::advice {

std::set<std::string> columnsIn(Program& program, const RowReads& reads) {
    constexpr std::size_t mostColumns = 8;
    std::set<std::string> names;
    for (const Code& read : reads.attributes) names.insert((*read)["attr"]);
    for (const Code& read : reads.items) {
        const auto texts = textsOf(program, read.child("slice"));
        if (!texts) return {};
        names.insert(texts->begin(), texts->end());
    }
    return reads.gets.empty() && names.size() <= mostColumns ? names : std::set<std::string>();
}

bool cellsKeepTheirTypes(const Site& site) {
    return site.types && !site.types->noText && !site.types->extension;
}

std::vector<CheapRows> rowsAsDicts(const Subject& stage, const Site& site, const Code& table,
                                   const RowReads& reads, bool mayStop) {
    constexpr Count mostCellsAtOnce = 2'000'000;  // to_dict makes every row before the first is used
    if (!site.types || (site.types->noText && site.types->times) || !isAtom(*table) ||
        !suitsDicts(stage.program, reads))
        return {};
    std::vector<CheapRows> ways;
    const auto addRecords = [&](const std::string& selection, Count columns) {
        if (!mayStop && cellsKeepTheirTypes(site) && site.mostRows * columns <= mostCellsAtOnce)
            ways.push_back(
                {fmt::format("{}{}.to_dict({})", table.text(), selection, literal(*table.module, "records")),
                 patchOfRows(site)});
    };
    const Count width = site.on.empty() ? 1 : site.on.front()->mostColumns;
    if (const std::set<std::string> names = columnsIn(stage.program, reads);
        !names.empty() && 2 * std::ssize(names) <= width)
        addRecords("[" + literals(*table.module, names) + "]", std::ssize(names));
    const std::size_t narrowWays = ways.size();
    addRecords("", width);
    const Code statement = table.at(statementOf(*table));
    if (ways.size() > narrowWays || !isReference(*table) || !hasRoomBefore(table)) return ways;
    // To go through the labels of the columns takes longer than to make the dict.
    const std::string labels = fmt::format("list({}.columns)", table.text());
    const std::string names = stage.names.nameFor(statement, "column_names", labels);
    ways.push_back({fmt::format("(dict(zip({0}, {1})) for {1} in {2}.to_numpy())", names,
                                localName(table, "cells"), table.text()),
                    patchOfRows(site)});
    ways.back().patch.addLineBefore(statement, names + " = " + labels);
    return ways;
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
