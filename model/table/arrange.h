// Sorts, filters and narrows tables.
#pragma once

#include <set>
#include <vector>

#include "model/table/table.h"

namespace stagescope {

/// Rows of a Table in the order shown. Sorting and filtering never touch the Table itself.
using RowOrder = std::vector<RowIndex>;
using KeySet = std::set<std::string, std::less<>>;

/// Largest first for figures, A to Z for text.
Sort naturalSort(const Table& table, std::size_t column);

/// Every row, each parent followed by its children. Ties keep their order and absent cells come last.
/// Digits in text sort by value, so that line 9 precedes line 12.
RowOrder sortedRows(const Table& table, const Sort& sort);

/// The rows whose text holds every word of the filter, in any case, with their ancestors and descendants.
RowOrder filteredRows(const Table& table, const RowOrder& rows, std::string_view filter);

/// Without the descendants of the rows with these keys.
RowOrder withoutCollapsed(const Table& table, RowOrder rows, const KeySet& collapsed);

/// A table of its own with just these rows, flat and in this order.
Table subtable(const Table& table, const RowOrder& rows);

/// The first rows by the default sort.
Table topRows(const Table& table, std::size_t count);

/// A table with another title on one column.
Table withTitle(const Table& table, std::string_view column, const std::string& title);

/// A table with just these columns, none of them a detail.
Table withColumns(const Table& table, const std::vector<std::string>& names);

}  // namespace stagescope
