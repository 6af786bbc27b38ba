// The lines that take much time and fit no rule, each with what it spends that time in.
#pragma once

#include "model/advice/rules/rule.h"

namespace stagescope::advice {

/// The time that findings already account for.
struct Taken {
    std::map<const Site*, std::string> sites;  // with the id of the finding
    WorkSeconds work;

    [[nodiscard]] double leftOf(const LinePath& path, const Work& part) const;

    /// How much of the time that the sighting counts is here already.
    [[nodiscard]] double overlapWith(const Sighting& sighting, const Facts& facts) const;
};

extern const Rule hotLine;

/// A line is hot if it takes 0.25 s, or 50 ms and a twentieth of its stage's elapsed time.
std::vector<Sighting> hotLines(const Facts& facts, const Taken& taken, double elapsed);

}  // namespace stagescope::advice
