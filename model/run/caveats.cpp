#include "model/run/caveats.h"

#include <algorithm>

#include "model/base/text.h"

namespace stagescope {

std::string statusOf(const Caveats& caveats) {
    constexpr std::array<const char*, 4> names = {"failed", "partial", "incomplete", "upper bound"};
    std::vector<std::string> words;
    for (const Caveat caveat : allCaveats) {
        if (hasCaveat(caveats, caveat)) words.emplace_back(names.at(static_cast<std::size_t>(caveat)));
    }
    return words.empty() ? std::string(completeStatus) : joined(words, ", ");
}

bool hasCaveat(const Caveats& caveats, Caveat caveat) {
    return std::any_of(caveats.begin(), caveats.end(),
                       [&](const auto& entry) { return entry.second == caveat; });
}

Caveats caveatsOfStage(const Caveats& caveats, NameId stage) {
    return {caveats.lower_bound({stage, allCaveats.front()}),
            caveats.upper_bound({stage, allCaveats.back()})};
}

}  // namespace stagescope
