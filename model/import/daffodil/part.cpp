#include "model/import/daffodil/part.h"

#include <utility>

namespace stagescope::daffodil {

void Part::rename(const std::vector<NameId>& ids) {
    const auto renameField = [&](std::string_view, auto& field) {
        if constexpr (FieldOf<decltype(field), NameId>) field = ids[static_cast<std::size_t>(field)];
    };
    forEachSection(
        [&](auto& rows) {
            for (auto& row : rows) forEachField(renameField, row);
        },
        totals);
    for (const auto& [stage, caveat] : std::exchange(caveats, {}))
        caveats.emplace(ids[static_cast<std::size_t>(stage)], caveat);
}

}  // namespace stagescope::daffodil
