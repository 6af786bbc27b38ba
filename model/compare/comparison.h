// The rows of a view in two runs, with their figures and verdicts. Gates and summaries read this.
#pragma once

#include <algorithm>

#include "model/compare/verdict.h"
#include "model/table/table.h"

namespace stagescope {

struct FigureChange {
    Cell before, after;

    /// A row that a complete run lacks did no work. A figure that was not measured is not zero.
    bool isComparable = false;

    [[nodiscard]] double growth() const { return numberOf(after) - numberOf(before); }
    [[nodiscard]] Cell percent() const {
        return isComparable ? quotient(100 * growth(), numberOf(before)) : Cell();
    }
};

struct Comparison {
    struct Row {
        std::string key;  // in the later run, if it is there
        std::string_view verdict;
        std::vector<FigureChange> changes;  // one for each of the figures
        std::size_t judgedBy = 0;           // the place of the one that the verdict speaks of
        std::optional<Evidence> evidence;   // if both runs have the row
    };

    std::vector<Column> figures;
    std::vector<Row> rows;  // the largest change comes first

    [[nodiscard]] std::optional<std::size_t> placeOf(std::string_view figure) const {
        const auto found = std::ranges::find(figures, figure, &Column::name);
        return found == figures.end() ? std::nullopt : std::optional<std::size_t>(found - figures.begin());
    }
};

}  // namespace stagescope
