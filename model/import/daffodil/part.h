// One profile file, once it has been read.
#pragma once

#include <filesystem>
#include <memory>

#include "model/import/daffodil/marks.h"
#include "model/import/daffodil/totals.h"

namespace stagescope::daffodil {

/// Grand totals of the columns that get added up. While these fit, no sum over any of the rows overflows.
class Magnitude {
public:
    /// Both return the name of a column whose sum overflows, or nothing.
    std::string_view add(const Totals& totals);
    std::string_view add(const Magnitude& other);

    [[nodiscard]] Count calls() const;

private:
    std::array<Count, 9> counts_{};
    double seconds_ = 0;
};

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
