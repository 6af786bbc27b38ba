// Says whether two runs left the same outputs.
#pragma once

#include "model/compare/run_diff.h"

namespace stagescope {

/// A row for each output that both runs could have noted. Those that differ come first.
Table outputDiff(const RunDiff& diff);

struct OutputVerdict {
    std::string sentence;  // empty if neither run has noted any outputs
    bool anyDiffers = false;
    bool anyIsCompared = false;
    bool isComplete = false;  // the outputs of every stage could be compared

    static OutputVerdict of(const RunDiff& diff);
};

}  // namespace stagescope
