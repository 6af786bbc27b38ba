#include "rises.h"

#include <algorithm>
#include <cstdlib>

namespace recorder {

void Rises::moveTo(std::int64_t resident, Id path) {
    const std::int64_t rise = resident - resident_;
    resumeAt(resident);
    if (rise <= 0) return;
    const auto known = std::find_if(standing_.rbegin(), standing_.rend(),
                                    [&](const auto& entry) { return entry.first == path; });
    const std::int64_t before = known == standing_.rend() ? 0 : known->second;
    if (known != standing_.rend()) standing_.erase(std::next(known).base());
    standing_.emplace_back(path, before + rise);
}

void Rises::resumeAt(std::int64_t resident) {
    if (resident < resident_) fall_ += resident_ - resident;
    if (resident > resident_ && fall_ > 0) undo(std::exchange(fall_, 0));
    resident_ = resident;
}

void Rises::bringLastWhatIsLike(std::int64_t bytes) {
    constexpr std::ptrdiff_t mostNeighbours = 3;  // samples cut one rise in pieces, and give each to a path
    std::int64_t leastError = bytes / 5;
    auto first = standing_.end();
    auto last = standing_.end();
    for (auto begin = standing_.begin(); begin != standing_.end(); ++begin) {
        std::int64_t sum = 0;
        for (auto end = begin; end != standing_.end() && end - begin < mostNeighbours;) {
            sum += (end++)->second;
            if (std::abs(sum - bytes) > leastError) continue;
            leastError = std::abs(sum - bytes);
            first = begin;
            last = end;
        }
    }
    std::rotate(first, last, standing_.end());
}

void Rises::undo(std::int64_t bytes) {
    bringLastWhatIsLike(bytes);
    while (bytes > 0 && !standing_.empty()) {
        const std::int64_t undone = std::min(bytes, standing_.back().second);
        bytes -= undone;
        standing_.back().second -= undone;
        if (standing_.back().second == 0) standing_.pop_back();
    }
}

}  // namespace recorder
