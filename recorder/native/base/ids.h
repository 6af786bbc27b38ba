// Numbers that stand for things, and keys that are made of such numbers.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <unordered_map>

namespace recorder {

using Id = std::uint32_t;
inline constexpr Id none = std::numeric_limits<Id>::max();

template <std::size_t count>
using Key = std::array<Id, count>;

struct KeyHash {
    template <std::size_t count>
    std::size_t operator()(const Key<count>& key) const noexcept {
        std::uint64_t hash = 0;
        for (const Id id : key) hash = (hash ^ id) * 0x9E3779B97F4A7C15;
        return hash >> 32U;
    }
};

template <std::size_t count, class Value>
using KeyMap = std::unordered_map<Key<count>, Value, KeyHash>;

}  // namespace recorder
