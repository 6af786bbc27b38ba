#include "model/base/names.h"

namespace stagescope {

NameId Names::intern(std::string_view text) {
    if (const auto known = ids_.find(text); known != ids_.end()) return known->second;
    const auto id = static_cast<NameId>(texts_.size());
    ids_.emplace(texts_.emplace_back(store_.keep(text)), id);
    return id;
}

std::optional<NameId> Names::find(std::string_view text) const {
    const auto known = ids_.find(text);
    return known == ids_.end() ? std::nullopt : std::optional(known->second);
}

std::vector<NameId> Names::adopt(const Names& other) {
    std::vector<NameId> ids;
    ids.reserve(other.size());
    for (const std::string_view text : other.texts_) ids.push_back(intern(text));
    return ids;
}

}  // namespace stagescope
