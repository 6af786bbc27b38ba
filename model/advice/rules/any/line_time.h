// What the parts of a line took, for the rules that give one of those a name.
#pragma once

#include "model/advice/rules/rule.h"

namespace stagescope::advice {

inline constexpr double secondsOfTwoSamples = 0.02;

/// The time of one line at the end of one call path.
struct LineTime {
    std::vector<const Site*> sites;
    std::vector<Work> work;

    [[nodiscard]] double seconds() const;
};

std::map<LinePath, LineTime> timesOfLines(const Facts& facts);

/// Has the sighting count the time of these expressions on a line. Neither samples nor sites tell one
/// operator from the next, so their time counts only `withOperators`.
void countTimeOf(const std::vector<Code>& values, bool withOperators, const LinePath& path,
                 const LineTime& time, Sighting& sighting);

/// Such as "price_mean".
std::string nameOfValue(const Code& value);

}  // namespace stagescope::advice
