#include "resident/resident_pages.h"

#include <unistd.h>

#include <algorithm>

namespace recorder {

std::size_t ResidentPages::residentAmong(Address firstPage, std::size_t pages) {
    if (!map_) map_.emplace("/proc/thread-self/pagemap");
    std::array<std::uint64_t, pagesAtOnce> entries;
    constexpr std::size_t entrySize = sizeof entries[0];
    const std::size_t got =
        map_->readAt(firstPage * entrySize, entries.data(), pages * entrySize) / entrySize;
    // Memory that was only read is present too, but as the one page of zeros that all share.
    constexpr std::uint64_t presentAndOwn = 1ULL << 63U | 1ULL << 56U;
    return std::count_if(entries.data(), entries.data() + got,
                         [](std::uint64_t entry) { return (entry & presentAndOwn) == presentAndOwn; });
}

std::int64_t ResidentPages::bytesOf(Address block, std::int64_t size, std::int64_t known) {
    static const Address pageSize = getpagesize();
    const Address first = block / pageSize;
    const std::size_t pages = (block + size - 1) / pageSize + 1 - first;
    std::size_t resident = known / pageSize / pagesAtOnce * pagesAtOnce;
    for (std::size_t searched = resident; searched == resident && searched < pages;) {
        const std::size_t more = std::min(pagesAtOnce, pages - searched);
        resident += residentAmong(first + searched, more);
        searched += more;
    }
    return std::clamp(static_cast<std::int64_t>(resident * pageSize), known, size);
}

}  // namespace recorder
