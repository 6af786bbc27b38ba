// Maps for short texts, and a store that turns each name into a number.
#pragma once

#include <tsl/robin_map.h>

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "model/base/text_store.h"
#include "model/base/words.h"

namespace stagescope {

/// Keeps each key's hash, so that growing and probing seldom touch the text.
template <class Value>
using TextMap = tsl::robin_map<std::string_view, Value, words::Hash, words::Equal,
                               std::allocator<std::pair<std::string_view, Value>>, true>;

/// A string of one Names. Its value depends on the order of loading, so never sort by it for output.
enum class NameId : std::uint32_t {};

/// Interned strings. Not thread-safe while it is being added to.
class Names {
public:
    NameId intern(std::string_view text);
    [[nodiscard]] std::optional<NameId> find(std::string_view text) const;

    std::string_view operator[](NameId id) const { return texts_[static_cast<std::size_t>(id)]; }
    [[nodiscard]] std::size_t size() const { return texts_.size(); }

    /// Interns all of `other`. The result gives, at each of its ids, the id here.
    std::vector<NameId> adopt(const Names& other);

private:
    TextStore store_;
    std::vector<std::string_view> texts_;
    TextMap<NameId> ids_;
};

/// Up to four ids that identify a row.
template <class Id>
struct KeyOf {
    std::array<Id, 4> names{};

    /// Field by field, as the default calls memcmp.
    bool operator==(const KeyOf& other) const {
        return names[0] == other.names[0] && names[1] == other.names[1] && names[2] == other.names[2] &&
               names[3] == other.names[3];
    }

    struct Hash {
        std::size_t operator()(const KeyOf& key) const {
            std::uint64_t hash = 0;
            for (const Id name : key.names) {
                hash = (hash ^ static_cast<std::uint64_t>(name)) * 0x9E3779B97F4A7C15ULL;
                hash ^= hash >> 32U;
            }
            return hash;
        }
    };
};

using IdKey = KeyOf<std::uint32_t>;

template <class Value>
using IdKeyMap = tsl::robin_map<IdKey, Value, IdKey::Hash>;

}  // namespace stagescope
