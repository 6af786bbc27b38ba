// Asks the kernel how much of a block of memory is resident.
#pragma once

#include <cstdint>
#include <optional>

#include "base/files.h"
#include "base/memory.h"

namespace recorder {

class ResidentPages {
public:
    /// Of a block whose first `known` bytes were found to be resident before. A long one is searched only as
    /// far as it is resident without a break, as most fill from their starts. 0 if the system does not say.
    std::int64_t bytesOf(Address block, std::int64_t size, std::int64_t known = 0);

private:
    static constexpr std::size_t pagesAtOnce = 1024;

    /// Of up to that many pages.
    std::size_t residentAmong(Address firstPage, std::size_t pages);

    std::optional<files::Reader> map_;
};

}  // namespace recorder
