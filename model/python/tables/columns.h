// Which columns the code uses of a table.
#pragma once

#include "model/python/tables/rows.h"

namespace stagescope::python {

/// The calls with which Daffodil takes some columns of a table, and no others.
extern const Pattern selectionOfColumns;

struct Columns {
    std::set<std::string> needed;  // the table surely has these from the start
    std::set<std::string> others;  // perhaps added later, or those of a table that it is merged with
    std::set<std::string> added;
    bool goesByRows = false;  // so pandas finds one type for the cells of each row
    bool usesText = false;    // a column is seen to hold text

    /// `needed` and `others`.
    [[nodiscard]] std::set<std::string> toRead() const;
};

/// Of the table that a chain's code gives. None if it may use all of them, as saving the table does.
std::optional<Columns> columnsUsed(Program& program, const CallChain& chain, bool isOfPandas);

}  // namespace stagescope::python
