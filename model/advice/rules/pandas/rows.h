// Cheaper ways to go through the rows of a DataFrame, which give the same cells as a Series for each would.
#pragma once

#include "model/advice/rules/rule.h"
#include "model/python/tables/columns.h"

namespace stagescope::advice {

/// A row of numbers alone has them all converted to one type. With a column of text, each keeps its own.
bool cellsKeepTheirTypes(const Site& site);

/// Code that gives a dict for each row of the table; empty if none would have the same cells. With `mayStop`,
/// each is made only when it is wanted.
std::string rowsAsDicts(const Site& site, const Code& table, bool mayStop = false);

/// Whether the code could take a dict for a Series: it reads cells by their names alone.
bool suitsDicts(Program& program, const RowReads& reads);

/// With its condition, and no edits.
Fix patchOfRows(const Site& site);

/// Says that the patch keeps each cell that is read.
void keepCells(Fix& patch, const RowReads& reads);

/// The sites of the calls on the Series that a site made.
std::vector<const Site*> withCallsOnRows(const Site& site);

}  // namespace stagescope::advice
