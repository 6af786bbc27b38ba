// Prints a formula of one group as pandas code for all the groups at once.
#pragma once

#include "model/python/formulas/cells.h"

namespace stagescope::python {

/// A group-by, as far as the source shows it.
struct Grouping {
    /// Of the receiver of `apply`, `agg` and their like.
    static Grouping of(const Code& groups);

    std::string table;    // empty unless it can be named again
    std::string columns;  // such as `["price"]`, if one column is selected
    std::string keys;     // the arguments that group any column of the table alike; empty if there are none
    std::size_t keyCount = 1;
    bool isOfSeries = false;
    bool keysAreLabels = true;  // of the result, and not its columns
};

/// The name of the built-in reduction, such as "nunique", that the formula is; empty if it is none.
std::string reductionNameOf(const Formula& formula);

/// Its methods throw Untranslatable.
class GroupPrinter {
public:
    GroupPrinter(Translation& translation, Grouping grouping);

    /// The formula gives one value, and the code one for each group.
    Printed forEachGroup(const Formula& formula) { return ofGroups_.column(formula); }

    /// The code gives a value for each row, as `transform` does.
    Printed forEachRow(const Formula& formula) { return ofRows_.column(formula); }
    Printed maskOfRows(const Formula& formula) { return ofRows_.mask(formula); }

private:
    std::optional<Printed> ofReduction(const Formula& formula, bool isForEachRow);
    std::optional<Printed> ofColumn(const Formula& formula);
    std::optional<Printed> ofWindow(const Formula& formula);
    Printed groupsOf(const Formula& formula);
    Printed regrouped(const Printed& column);
    [[nodiscard]] const std::string& table() const;

    Translation& translation_;
    Grouping grouping_;
    CellPrinter ofGroups_, ofRows_;
};

}  // namespace stagescope::python
