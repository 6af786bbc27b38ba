// The time that passed, as against the process time, which adds up parallel processes.
#pragma once

#include "model/run/scope.h"

namespace stagescope {

struct Elapsed {
    /// From the start of each stage's first process to the end of its last. A stage is left out if its
    /// profiles do not say when they started.
    std::map<std::string, double, std::less<>> ofStages;

    /// The time in which any stage was running, without the pauses between them.
    std::optional<double> total;

    static Elapsed of(const Scope& scope);
};

/// None unless the life of each is known.
std::optional<double> processSecondsOf(std::span<const Process* const> processes,
                                       const std::optional<Interval>& range);

}  // namespace stagescope
