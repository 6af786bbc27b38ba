// How much a figure changed between two sets of repeats, and how sure that is.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace stagescope {

struct Measurement {
    double value = 0;
    double load = 0;  // the share of its time in which the repeat waited for a core
};

struct MeasuredChange {
    double before = 0, after = 0;  // typical values
    double low = 0, high = 0;      // the 95 % confidence interval of after / before

    /// Yuen's test, on logarithms: Welch's t-test without the highest and the lowest fifth of each set, so
    /// that one disturbed repeat does not decide it. A busy machine also runs slower, so the values are first
    /// brought to one load, as in an analysis of covariance. None unless each set has two values, all above
    /// zero.
    static std::optional<MeasuredChange> between(const std::vector<Measurement>& before,
                                                 const std::vector<Measurement>& after);

    /// Whether the interval rules out no change, and the change is more than a machine drifts by.
    [[nodiscard]] bool isSure() const;

    /// Whether the whole interval is so near to 1 that the two can be called the same.
    [[nodiscard]] bool isNegligible() const;

    /// Of a time, as in "2.3× faster (2.1 to 2.5)".
    [[nodiscard]] std::string inWords() const;
};

}  // namespace stagescope
