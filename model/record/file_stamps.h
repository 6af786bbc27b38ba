// Tells whether an input has changed since a command read it.
#pragma once

#include <map>

#include "model/record/watch/watch.h"

namespace stagescope {

struct InputStamp {
    std::int64_t bytes = -1, modified = 0;
    std::string sha256;  // empty for a file that would take too long to read once more

    /// A file that was only saved again has not.
    [[nodiscard]] bool hasChanged(const Path& file) const;
};

/// Of those that were read.
std::map<Path, InputStamp> stampsOf(const std::vector<SeenInput>& inputs);

}  // namespace stagescope
