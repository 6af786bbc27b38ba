#include "model/compare/measured_change.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace stagescope {
namespace {

constexpr double confidence = 0.95;
constexpr double drift = 1.05;
constexpr double negligible = 1.1;

/// The t within which this share of Student's distribution lies. With t = √degrees · tan θ, the density over
/// θ is in proportion to a power of the cosine.
double criticalT(double degrees) {
    constexpr int steps = 4000;
    constexpr double width = std::numbers::pi / 2 / steps;
    std::vector<double> sums(steps);
    for (int i = 0; i < steps; ++i) sums[i] = std::pow(std::cos((i + 0.5) * width), degrees - 1);
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const auto step = std::ranges::lower_bound(sums, confidence * sums.back()) - sums.begin();
    return std::sqrt(degrees) * std::tan((static_cast<double>(step) + 0.5) * width);
}

struct TrimmedMean {
    double mean = 0, squaredError = 0, degrees = 0;

    static TrimmedMean ofLogarithms(std::vector<double> values) {
        for (double& value : values) value = std::log(value);
        std::ranges::sort(values);
        const std::ptrdiff_t cut = std::ssize(values) / 5;
        const auto kept = static_cast<double>(std::ssize(values) - 2 * cut);
        const double mean = std::reduce(values.begin() + cut, values.end() - cut) / kept;
        std::fill_n(values.begin(), cut, values[cut]);
        std::fill_n(values.rbegin(), cut, values.rbegin()[cut]);
        const double centre = std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
        double squares = 1e-18;  // equal values must not divide by zero
        for (const double value : values) squares += (value - centre) * (value - centre);
        return {mean, squares / (kept * (kept - 1)), kept - 1};
    }
};

}  // namespace

std::optional<MeasuredChange> MeasuredChange::between(const std::vector<double>& before,
                                                      const std::vector<double>& after) {
    const auto isFit = [](const std::vector<double>& values) {
        return values.size() > 1 && std::ranges::min(values) > 0;
    };
    if (!isFit(before) || !isFit(after)) return {};
    const TrimmedMean was = TrimmedMean::ofLogarithms(before);
    const TrimmedMean is = TrimmedMean::ofLogarithms(after);
    const double variance = was.squaredError + is.squaredError;
    const double degrees =
        variance * variance /
        (was.squaredError * was.squaredError / was.degrees + is.squaredError * is.squaredError / is.degrees);
    const double margin = criticalT(degrees) * std::sqrt(variance);
    return MeasuredChange{std::exp(was.mean), std::exp(is.mean), std::exp(is.mean - was.mean - margin),
                          std::exp(is.mean - was.mean + margin)};
}

bool MeasuredChange::isSure() const {
    return low > drift || high < 1 / drift;
}

bool MeasuredChange::isNegligible() const {
    return low > 1 / negligible && high < negligible;
}

std::string MeasuredChange::inWords() const {
    const bool isFaster = after < before;
    const double factor = isFaster ? before / after : after / before;
    const int digits = factor < 2 ? 2 : factor < 20 ? 1 : 0;
    if (!isSure())
        return fmt::format("{:.2f}× the speed ({:.2f} to {:.2f})", before / after, 1 / high, 1 / low);
    return fmt::format("{1:.{0}f}× {2} ({3:.{0}f} to {4:.{0}f})", digits, factor,
                       isFaster ? "faster" : "slower", isFaster ? 1 / high : low, isFaster ? 1 / low : high);
}

}  // namespace stagescope
