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
constexpr double leastSeconds = 0.01;  // any change in bytes is more

/// The t within which this share of Student's distribution lies. With t = √degrees · tan θ, the density over
/// θ is in proportion to a power of the cosine.
double criticalT(double degrees) {
    constexpr int steps = 1000;
    constexpr double width = std::numbers::pi / 2 / steps;
    std::vector<double> sums(steps);
    for (int i = 0; i < steps; ++i) sums[i] = std::pow(std::cos((i + 0.5) * width), degrees - 1);
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    const auto step = std::ranges::lower_bound(sums, confidence * sums.back()) - sums.begin();
    return std::sqrt(degrees) * std::tan((static_cast<double>(step) + 0.5) * width);
}

struct TrimmedMean {
    double mean = 0, squaredError = 0, degrees = 0;

    static TrimmedMean of(std::vector<double> values) {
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

using Measurements = std::vector<Measurement>;

double meanOf(const Measurements& set, double (*figureOf)(const Measurement&)) {
    return std::transform_reduce(set.begin(), set.end(), 0.0, std::plus(), figureOf) /
           static_cast<double>(set.size());
}

double loadOf(const Measurement& one) {
    return one.load;
}

double logarithmOf(const Measurement& one) {
    return std::log(one.value);
}

/// How the logarithm of a value rises with the load, within each of two sets.
struct EffectOfLoad {
    static constexpr double steepestSlope = 1;  // sharing caches and cores costs no more than this

    double slope = 0, squaredError = 0;
    double leastLoad = 1;

    EffectOfLoad(const Measurements& before, const Measurements& after) {
        double loads = 0.003;  // so that loads which hardly differ give no slope
        double products = 0;
        double values = 0;
        for (const Measurements* set : {&before, &after}) {
            const double meanLoad = meanOf(*set, loadOf);
            const double meanValue = meanOf(*set, logarithmOf);
            for (const Measurement& one : *set) {
                const double load = one.load - meanLoad;
                const double value = logarithmOf(one) - meanValue;
                loads += load * load;
                products += load * value;
                values += value * value;
                leastLoad = std::min(leastLoad, one.load);
            }
        }
        slope = std::clamp(products / loads, 0.0, steepestSlope);
        squaredError =
            (values - slope * products) / static_cast<double>(before.size() + after.size() - 3) / loads;
        squaredError = std::min(squaredError, std::pow(steepestSlope / 3, 2));
    }

    [[nodiscard]] std::vector<double> logarithmsAtLeastLoad(const Measurements& set) const {
        std::vector<double> values;
        values.reserve(set.size());
        for (const Measurement& one : set)
            values.push_back(logarithmOf(one) - slope * (one.load - leastLoad));
        return values;
    }
};

}  // namespace

std::optional<MeasuredChange> MeasuredChange::between(const Measurements& before, const Measurements& after) {
    const auto isFit = [](const Measurements& set) {
        return set.size() > 1 && std::ranges::min(set, {}, &Measurement::value).value > 0;
    };
    if (!isFit(before) || !isFit(after)) return {};
    const EffectOfLoad effect(before, after);
    const TrimmedMean was = TrimmedMean::of(effect.logarithmsAtLeastLoad(before));
    const TrimmedMean is = TrimmedMean::of(effect.logarithmsAtLeastLoad(after));
    const double degrees =
        std::pow(was.squaredError + is.squaredError, 2) /
        (std::pow(was.squaredError, 2) / was.degrees + std::pow(is.squaredError, 2) / is.degrees);
    const double variance = was.squaredError + is.squaredError +
                            effect.squaredError * std::pow(meanOf(before, loadOf) - meanOf(after, loadOf), 2);
    const double margin = criticalT(degrees) * std::sqrt(variance);
    return MeasuredChange{std::exp(was.mean), std::exp(is.mean), std::exp(is.mean - was.mean - margin),
                          std::exp(is.mean - was.mean + margin)};
}

bool MeasuredChange::isSure() const {
    const double factor = std::max(after / before, before / after);
    const double leastFactor = std::max(low, 1 / high);
    return std::abs(after - before) >= leastSeconds &&
           (leastFactor > drift || (leastFactor > 1 && factor > negligible));
}

bool MeasuredChange::isNegligible() const {
    return (low > 1 / negligible && high < negligible) || std::max(1 - low, high - 1) * before < leastSeconds;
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
