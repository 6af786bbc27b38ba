// Asks the kernel how much of a block of memory is resident.
#pragma once

#include <cstdint>
#include <optional>

#include "files.h"
#include "memory.h"

namespace recorder {

class ResidentPages {
public:
    /// Up to the first page that is not, so that a block which fills from its start is searched only once.
    /// 0 if the system does not say.
    std::int64_t bytesFrom(Address start, std::int64_t size);

private:
    std::optional<files::Reader> map_;
};

}  // namespace recorder
