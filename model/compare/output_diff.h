// Shows what became of the outputs between two runs, and the verdict on them.
#pragma once

#include "model/compare/run_diff.h"
#include "model/proof/verdict.h"

namespace stagescope {

struct OutputDiff {
    Table table;           // a row for each output; those that differ come first
    std::string sentence;  // which counts them; empty if neither run was made by `record`
    Verdict verdict;

    static OutputDiff of(const RunDiff& diff);
};

}  // namespace stagescope
