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
    if (resident < resident_) undo(resident_ - resident);
    resident_ = resident;
}

void Rises::undo(std::int64_t bytes) {
    const auto alike = std::find_if(standing_.rbegin(), standing_.rend(), [&](const auto& entry) {
        return std::abs(entry.second - bytes) <= bytes / 10;
    });
    if (alike != standing_.rend()) std::rotate(std::next(alike).base(), alike.base(), standing_.end());
    while (bytes > 0 && !standing_.empty()) {
        const std::int64_t undone = std::min(bytes, standing_.back().second);
        bytes -= undone;
        standing_.back().second -= undone;
        if (standing_.back().second == 0) standing_.pop_back();
    }
}

}  // namespace recorder
