#include "model/tune/kept_values.h"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "model/base/text.h"

namespace stagescope::tune {

KeptValues::KeptValues(const Path& folder) {
    if (folder.empty()) return;
    for (const Path& file : std::filesystem::directory_iterator(folder)) {
        const std::string bytes = readBytes(file, slotCount * sizeof(Slot));
        for (std::size_t i = 0; i < bytes.size() / sizeof(Slot); ++i) {
            Slot more;
            std::memcpy(&more, bytes.data() + i * sizeof(Slot), sizeof(Slot));
            for (const auto part :
                 {&Slot::calls, &Slot::types, &Slot::index, &Slot::missing, &Slot::cells, &Slot::fractions})
                slots_[i].*part += more.*part;
            slots_[i].sum += more.sum;
            slots_[i].scale += more.scale;
        }
    }
}

std::string KeptValues::differenceFrom(const KeptValues& old, std::size_t number, double tolerance) const {
    const Slot& was = old.slots_[number % slotCount];
    const Slot& is = slots_[number % slotCount];
    if (was.calls != is.calls)
        return fmt::format("the value that it is to keep was worked out {} instead of {}",
                           counted(static_cast<std::int64_t>(is.calls), "time"),
                           withThousands(static_cast<std::int64_t>(was.calls)));
    const bool fractionsAgree =
        was.fractions == is.fractions || std::abs(was.sum - is.sum) <= tolerance * was.scale;
    std::vector<std::string> parts;
    if (was.cells != is.cells || !fractionsAgree) parts.emplace_back("cells");
    if (was.types != is.types) parts.emplace_back("types");
    if (was.index != is.index) parts.emplace_back("labels");
    if (was.missing != is.missing) parts.emplace_back("missing values");
    return parts.empty() ? "" : "the value that it is to keep has other " + joined(parts, ", ");
}

}  // namespace stagescope::tune
