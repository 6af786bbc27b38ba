// Joins two tables by their keys.
#pragma once

#include <set>

#include "model/table/table.h"

namespace stagescope {

/// The rows of both tables, matched by key, with the columns of both. Where both have a column, the left's
/// cell is used unless it is absent or the column is among `preferRight`. With `order`, rows follow those
/// keys.
Table joinTables(const Table& left, const Table& right, const std::set<std::string>& preferRight = {},
                 const std::vector<std::string>& order = {});

}  // namespace stagescope
