// Scanning, hashing and comparing text a machine word at a time.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <utility>

// Loading is mostly the scanning, hashing and comparing of very short strings. For those a byte loop
// mispredicts and a call to the C library costs more than the work, so these look at eight bytes at a time.
namespace stagescope::words {

static_assert(std::endian::native == std::endian::little);

inline constexpr std::uint64_t eachByte = 0x0101010101010101;
inline constexpr std::uint64_t topBits = eachByte << 7U;

template <class Word = std::uint64_t>
Word load(const char* at) {
    Word word = 0;
    std::memcpy(&word, at, sizeof word);
    return word;
}

/// Marks the first byte below `bound`, which is at most 128, by its top bit. Later marks may be false.
inline std::uint64_t bytesBelow(std::uint64_t word, unsigned char bound) {
    return (word - eachByte * bound) & ~word & topBits;
}

inline std::uint64_t bytesEqual(std::uint64_t word, char c) {
    return bytesBelow(word ^ (eachByte * static_cast<unsigned char>(c)), 1);
}

/// 8 if no byte is marked.
inline unsigned firstMarked(std::uint64_t marks) {
    return static_cast<unsigned>(std::countr_zero(marks)) / 8;
}

inline std::uint64_t mix(std::uint64_t a, std::uint64_t b = 0) {
    const auto product = static_cast<__uint128_t>(a ^ 0xA0761D6478BD642FULL) * (b ^ 0x9E3779B97F4A7C15ULL);
    return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64U);
}

/// Two words that, with the size, determine a text of up to 16 bytes.
inline std::pair<std::uint64_t, std::uint64_t> ends(std::string_view text) {
    const char* const first = text.begin();
    const std::size_t size = text.size();
    if (size >= 8) return {load(first), load(first + size - 8)};
    if (size >= 4) return {load<std::uint32_t>(first), load<std::uint32_t>(first + size - 4)};
    if (size == 0) return {};
    return {load<std::uint8_t>(first),
            load<std::uint8_t>(first + size / 2) * 256U + load<std::uint8_t>(first + size - 1)};
}

struct Equal {
    bool operator()(std::string_view a, std::string_view b) const {
        return a.size() == b.size() && (a.size() <= 16 ? ends(a) == ends(b) : a == b);
    }
};

struct Hash {
    std::size_t operator()(std::string_view text) const {
        std::uint64_t hash = text.size();
        for (; text.size() > 16; text.remove_prefix(16))
            hash = mix(load(text.begin()) ^ hash, load(text.begin() + 8));
        const auto [first, last] = ends(text);
        return mix(mix(first, last), hash);
    }
};

}  // namespace stagescope::words
