// Prints a formula of single cells as pandas code for whole columns. Each step notes what it needs of the
// data.
#pragma once

#include "model/python/formulas/formula.h"

namespace stagescope::python {

/// Its methods throw Untranslatable.
class CellPrinter {
public:
    /// Gives the code of a formula that stands for a whole column; none for any other.
    using Leaves = std::function<std::optional<Printed>(const Formula&)>;

    /// `labelled` is code for a table that has the labels of those columns.
    CellPrinter(Translation& translation, std::string labelled, Leaves leaves)
        : translation_(translation), labelled_(std::move(labelled)), leaves_(std::move(leaves)) {}

    /// For a formula of a row of the translation's receiver.
    static CellPrinter ofRows(Translation& translation);

    /// Python's True counts as 1, where NumPy's and a column's take + for "or".
    bool countsTruths = true;

    /// The formula must depend on a column.
    Printed column(const Formula& formula);

    /// The same, for one that is used as a test.
    Printed mask(const Formula& formula);

    /// The parts of a call after the first, with commas between. `mayVary` allows columns among them.
    std::string arguments(const Formula& call, bool mayVary = false);

private:
    Printed print(const Formula& formula);
    Printed ofOperator(const Formula& formula);
    Printed ofArithmetic(const Formula& formula);
    Printed ofMembership(const Formula& formula);
    Printed ofChoice(const Formula& formula);
    std::optional<Printed> ofManyChoices(const Formula& formula);
    Printed ofMember(const Formula& formula);
    Printed ofFunction(const Formula& formula);

    Translation& translation_;
    std::string labelled_;
    Leaves leaves_;
};

}  // namespace stagescope::python
