// Times the old source and the new in turn, so that a busy machine slows both alike.
#pragma once

#include "model/compare/repeated_stages.h"
#include "model/proof/rehearser.h"

namespace stagescope::tune {

/// Less is no gain: it is within what the samples of a recording, or an allocator, vary by.
inline constexpr double leastSecondsSaved = 0.02;
inline constexpr double leastBytesSaved = 5 << 20;

/// A candidate is stopped once it takes this many times as long as the old source.
inline constexpr double usualSlowdown = 5;

struct Gain {
    static constexpr std::size_t fewestPairs = 3, mostPairs = 5;

    /// Stops once the answer is sure and precise. `onPair` gets the gain so far, from the second pair on.
    /// Throws NewSourceFailed, Failure and Interrupted.
    static Gain measure(Rehearser& rehearser, const Start& old, Start edited,
                        const std::function<void(const Gain&)>& onPair);

    std::size_t pairs = 0;
    MeasuredChanges ofAll;
    std::map<std::string, MeasuredChanges> ofStages;

    [[nodiscard]] const MeasuredChange& time() const { return ofAll.at("elapsed_seconds"); }

    /// Whether the whole or a stage is surely faster or smaller, and the whole is not surely slower.
    [[nodiscard]] bool isSure() const;

    /// Whether the saving is surely less than this.
    [[nodiscard]] bool rulesOut(double seconds) const { return (1 - time().low) * time().before < seconds; }

    static bool isFaster(const MeasuredChanges& changes);
    static bool isSmaller(const MeasuredChanges& changes);
};

}  // namespace stagescope::tune
