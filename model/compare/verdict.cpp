#include "model/compare/verdict.h"

#include <cmath>

#include "model/run/metric.h"

namespace stagescope {
namespace {

constexpr double slightRecount = 0.05;  // any edit changes the bytes that Python reads
constexpr double leastSeconds = 0.05;

}  // namespace

bool Evidence::countsChanged() const {
    return recount > slightRecount;
}

bool Evidence::isOwnDoing(double change) const {
    return !ownChange || *ownChange / change >= 0.5;
}

std::string_view Evidence::verdict() const {
    const double change = std::abs(after - before);
    const std::string_view direction = after < before ? verdict::faster : verdict::slower;
    if (repeats) {
        if (repeats->isSure()) return direction;
        if (countsChanged()) return verdict::recounted;
        return repeats->isNegligible() ? verdict::same : verdict::unconfirmed;
    }
    if (recount.value_or(0) == 0 && change == 0) return verdict::same;
    const auto isBeyondNoise = [&](double was, double is) {
        const double factor = isStage ? 2 : 3;
        const double step = after < before ? was - is : is - was;
        const double shorter = std::min(was, is);
        return step >= std::max((factor - 1) * shorter, slightSeconds) ||
               (countsChanged() && step >= std::max(usualNoise * shorter, leastSeconds));
    };
    // As both would have been on the quieter of the two machines.
    const double quieter = std::max(0.01, 1 - std::min(queuedBefore, queuedAfter));
    if (isTime && isOwnDoing(after - before) && isBeyondNoise(before, after) &&
        isBeyondNoise(before * (1 - queuedBefore) / quieter, after * (1 - queuedAfter) / quieter))
        return direction;
    const bool timeHardlyChanged = !isTime || change <= slightRecount * before;
    return countsChanged() || (recount > 0 && timeHardlyChanged) ? verdict::recounted : verdict::unconfirmed;
}

}  // namespace stagescope
