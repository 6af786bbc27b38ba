#include "rises.h"

#include <algorithm>
#include <cstdlib>

namespace recorder {

void Rises::moveTo(std::int64_t resident, Id path) {
    const std::int64_t rise = resident - resident_;
    resumeAt(resident);
    if (rise <= 0) return;
    sinceLastFall_[path] += rise;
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

/// In a loop, what has stood for many rounds may add up to any size. So a fall is matched with what each path
/// of the loop took in this round. Returns what is left of it.
std::int64_t Rises::undoTemporary(std::int64_t bytes) {
    double leastFactor = 3;
    auto likeliest = standing_.end();
    for (auto entry = standing_.begin(); entry != standing_.end(); ++entry) {
        const auto risen = sinceLastFall_.find(entry->first);
        if (risen == sinceLastFall_.end() || beforeEarlierFalls_.insert(entry->first).second) continue;
        const double ratio = static_cast<double>(risen->second) / static_cast<double>(bytes);
        if (std::max(ratio, 1 / ratio) > leastFactor) continue;
        leastFactor = std::max(ratio, 1 / ratio);
        likeliest = entry;
    }
    sinceLastFall_.clear();
    if (likeliest == standing_.end()) return bytes;
    const std::int64_t undone = std::min(bytes, likeliest->second);
    if ((likeliest->second -= undone) == 0) standing_.erase(likeliest);
    return bytes - undone;
}

void Rises::undo(std::int64_t bytes) {
    constexpr std::int64_t leastTemporary = 1 << 20;
    if (bytes >= leastTemporary) bytes = undoTemporary(bytes);
    bringLastWhatIsLike(bytes);
    while (bytes > 0 && !standing_.empty()) {
        const std::int64_t undone = std::min(bytes, standing_.back().second);
        bytes -= undone;
        standing_.back().second -= undone;
        if (standing_.back().second == 0) standing_.pop_back();
    }
}

}  // namespace recorder
