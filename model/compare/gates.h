#pragma once

#include "model/compare/run_diff.h"

namespace stagescope {

/// A limit on how much any stage's total may grow.
struct Gate {
    std::string column;
    double percent = 0;

    /// From "calls=10". Throws UsageError.
    static Gate parse(std::string_view text);
    static std::vector<std::string> columns();
};

/// A sentence for each stage that passed a limit, with the rows that grew most. Throws Failure if a run is
/// incomplete or lacks the figure, since a stage that stopped early would pass any gate.
std::vector<std::string> limitsPassed(const RunDiff& diff, const std::vector<Gate>& gates);

}  // namespace stagescope
