#include "sampling/timeline.h"

#include <algorithm>

namespace recorder {
namespace {

constexpr Nanoseconds mostSlices = 512;
constexpr std::size_t mostSamples = 100'000;

}  // namespace

void Timeline::widen() {
    sliceWidth *= 2;
    KeyMap<4, Nanoseconds> merged;
    for (const auto& [key, weight] : samples) merged[{key[0] / 2, key[1], key[2], key[3]}] += weight;
    samples = std::move(merged);
    std::vector<std::int64_t> most((resident.size() + 1) / 2);
    for (std::size_t i = 0; i < resident.size(); ++i) most[i / 2] = std::max(most[i / 2], resident[i]);
    resident = std::move(most);
}

Id Timeline::sliceAt(Nanoseconds when) {
    while (when >= sliceWidth * mostSlices || (samples.size() >= mostSamples && when >= sliceWidth)) widen();
    return static_cast<Id>(when / sliceWidth);
}

void Timeline::addSample(const Doing& doing, Nanoseconds when, Nanoseconds span, Nanoseconds time) {
    if (time == 0) return;
    const double share = static_cast<double>(time) / static_cast<double>(span);
    when = std::max<Nanoseconds>(when, 0);
    for (Id slice = sliceAt(when); span > 0; --slice) {
        const Nanoseconds part = slice == 0 ? span : std::min(span, when - slice * sliceWidth);
        samples[{slice, doing.path, static_cast<Id>(doing.activity), doing.isMainThread ? 1U : 0U}] +=
            static_cast<Nanoseconds>(share * static_cast<double>(part));
        span -= part;
        when -= part;
    }
}

void Timeline::addResident(Nanoseconds when, std::int64_t bytes) {
    const Id slice = sliceAt(std::max<Nanoseconds>(when, 0));
    if (resident.size() <= slice) resident.resize(slice + 1);
    resident[slice] = std::max(resident[slice], bytes);
}

}  // namespace recorder
