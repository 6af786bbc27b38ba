#include "resident_pages.h"

#include <unistd.h>

#include <algorithm>

namespace recorder {

std::int64_t ResidentPages::bytesFrom(Address start, std::int64_t size) {
    // Memory that was only read is present too, but as the one page of zeros that all share.
    constexpr std::uint64_t presentAndOwn = 1ULL << 63U | 1ULL << 56U;
    static const Address pageSize = getpagesize();
    if (!map_) map_.emplace("/proc/thread-self/pagemap");
    const Address end = start + size;
    std::array<std::uint64_t, 1024> entries;
    Address page = start / pageSize;
    while (page * pageSize < end) {
        const std::size_t wanted = std::min<std::size_t>(entries.size(), (end - 1) / pageSize + 1 - page);
        const std::size_t got =
            map_->readAt(page * sizeof entries[0], entries.data(), wanted * sizeof entries[0]) /
            sizeof entries[0];
        std::size_t resident = 0;
        while (resident < got && (entries[resident] & presentAndOwn) == presentAndOwn) ++resident;
        page += resident;
        if (resident < wanted) break;
    }
    return static_cast<std::int64_t>(std::clamp(page * pageSize, start, end) - start);
}

}  // namespace recorder
