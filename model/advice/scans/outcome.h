// What a caller gets of a scan that is hidden in helpers: the rows that were found, or one cell of the first.
#pragma once

#include "model/advice/scans/scan.h"

namespace stagescope::advice {

struct Outcome {
    Code code;                         // gives it, and does nothing else
    std::optional<Operand> column;     // of the cell, if it is one
    std::optional<Operand> ifMissing;  // what stands for that cell if no row was found
    bool goesThroughRow = false;       // as in `.iloc[0][column]`, where pandas finds one type for the row
};

/// At a level of the chain. None if a helper further in does more than that. With `wantsCell`, a cell is
/// taken where the code picks one; without, the rows are.
std::optional<Outcome> outcomeAt(const Scan& scan, const CallChain& chain, std::size_t level, bool wantsCell);

}  // namespace stagescope::advice
