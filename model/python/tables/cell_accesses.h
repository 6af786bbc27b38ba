// The ways in which pandas code gets at one cell or one row of a table.
#pragma once

#include "model/python/pattern.h"

namespace stagescope::python {

struct CellAccess {
    Code code, table, row;
    std::string column;  // the code of its name or its place; empty for a whole row, or a cell of a Series
    Code named;          // what gives that: a key, or the attribute
    bool rowIsPlace = false, columnIsPlace = false;
    bool goesByRow = false;  // so that a Series is made of the whole row first

    /// The indexer that takes the row, such as "loc"; empty for plain brackets.
    std::string indexer;

    [[nodiscard]] bool isColumnText() const {
        return isText(*named) || (named->is("Attribute") && !named->parent->is("Tuple"));
    }
    [[nodiscard]] bool isRead() const { return (*code)["ctx"] == "Load"; }

    /// As a run names the call that takes the row.
    [[nodiscard]] std::string method() const { return indexer + (isRead() || goesByRow ? "[]" : "[]="); }
};

/// Code that may be one, by its shape.
std::vector<CellAccess> cellAccessesIn(const Code& code);

}  // namespace stagescope::python
