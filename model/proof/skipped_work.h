// Finds the results that a job does not make because they are there already.
#pragma once

#include "model/proof/old_source.h"

namespace stagescope {

struct SkippedWork {
    std::set<Path> results;                 // with these hidden, the old source does more
    std::vector<OutputComparison> untried;  // files that it tested for, and that no trial was left for

    static constexpr std::size_t mostTrials = 5;

    /// Hides what `usual` tested for, a group at a time, and sees what the old source then writes.
    static SkippedWork of(const Take& usual,
                          const std::function<Take(const std::set<Path>& hidden)>& tryWithout,
                          const Ignored& ignored);
};

}  // namespace stagescope
