// Cheaper ways to go through the rows of a DataFrame, which give the same cells as a Series for each would.
#pragma once

#include "model/advice/rules/rule.h"
#include "model/python/tables/columns.h"

namespace stagescope::advice {

/// A row of numbers alone has them all converted to one type. With a column of text, each keeps its own.
bool cellsKeepTheirTypes(const Site& site);

/// Empty unless the source shows them all, and they are few enough to list.
std::set<std::string> columnsIn(Program& program, const RowReads& reads);

/// Code that gives the rows, with a patch that has whatever that needs beforehand.
struct CheapRows {
    std::string code;
    Fix patch;
};

/// The ways to get a dict with the same cells for each row of the table, the cheapest first. With `mayStop`,
/// each dict is made only when it is wanted.
std::vector<CheapRows> rowsAsDicts(const Subject& stage, const Site& site, const Code& table,
                                   const RowReads& reads, bool mayStop = false);

/// Whether the code could take a dict for a Series: it reads cells by their names alone.
bool suitsDicts(Program& program, const RowReads& reads);

/// With its condition, and no edits.
Fix patchOfRows(const Site& site);

/// Says that the patch keeps each cell that is read.
void keepCells(Fix& patch, const RowReads& reads);

/// The sites of the calls on the Series that a site made.
std::vector<const Site*> withCallsOnRows(const Site& site);

}  // namespace stagescope::advice
