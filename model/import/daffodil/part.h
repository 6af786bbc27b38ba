// One profile file, once it has been read.
#pragma once

#include <filesystem>
#include <memory>

#include "model/import/daffodil/marks.h"
#include "model/import/daffodil/sections.h"

namespace stagescope::daffodil {

/// One whole file: usually one process, but several if it is a combined file.
struct Part {
    std::filesystem::path file;
    Totals totals;
    Magnitude magnitude;
    std::string recorderId;      // empty unless our recorder wrote it
    Caveats caveats;             // those that the file itself records
    bool mayCountTwice = false;  // it lists a process twice, as either two workers or two dumps would be

    /// Changes every name to ids[name].
    void rename(const std::vector<NameId>& ids);
};

using PartPtr = std::shared_ptr<const Part>;

}  // namespace stagescope::daffodil
