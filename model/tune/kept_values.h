// The values that patches promise to keep, as the probes of one take summed them up.
#pragma once

#include <array>
#include <map>

#include "model/table/files.h"

namespace stagescope::tune {

class KeptValues {
public:
    /// From the files of recorder/stagescope_recorder/_kept_values.py. An empty path gives none.
    explicit KeptValues(const Path& folder);

    [[nodiscard]] std::uint64_t countOf(std::size_t number) const { return slots_[number % slotCount].calls; }

    /// How a candidate's values differ here from those of `old`, as a clause; empty if they do not.
    [[nodiscard]] std::string differenceFrom(const KeptValues& old, std::size_t number,
                                             double tolerance) const;

private:
    struct Slot {
        std::uint64_t calls = 0, types = 0, index = 0, missing = 0, cells = 0, fractions = 0;
        double sum = 0, scale = 0;  // of the fractions
    };

    static constexpr std::size_t slotCount = 4096;
    std::vector<Slot> slots_{slotCount};
};

}  // namespace stagescope::tune
