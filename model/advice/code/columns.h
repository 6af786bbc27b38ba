#pragma once

#include "model/advice/code/project.h"

namespace stagescope::advice {

/// The columns of a table that the code names.
struct ColumnUse {
    std::vector<std::string> columns;  // in the order they were met

    /// Why other columns, or their order, may matter too; empty if they cannot.
    std::string escape;
};

/// Follows the table that an expression gives through variables, filters, rows and the project's functions.
ColumnUse columnsUsedOf(const Project& project, const Module& module, const Node& table);

/// The column and the value of a test that is, or starts with, `row[column] == value`.
struct Equality {
    const Node* column = nullptr;
    const Node* value = nullptr;
    bool isWholeTest = false;
};
std::optional<Equality> equalityOf(const Module& module, const Node& lambda);

}  // namespace stagescope::advice
