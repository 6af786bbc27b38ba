#include "model/trace/statistics.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace stagescope::trace {
namespace {

constexpr std::size_t bloomWords = 512;  // 4 KiB before folding: good for 3,000 distinct values
constexpr unsigned probes = 4;

bool isTime(std::size_t slot) {
    return slot == static_cast<std::size_t>(Slot::Ts) || slot == static_cast<std::size_t>(Slot::Dur);
}

/// Equal numbers hash alike whatever their kind.
[[gnu::always_inline]] inline std::uint64_t hashOf(const Value& value) {
    return value.isNumber() ? words::mix(words::mix(std::bit_cast<std::uint64_t>(value.real() + 0.0)))
                            : words::Hash()(value.text());
}

/// The word and the bit of one probe. Sizes are powers of two, so a filter can be halved by folding.
std::pair<std::size_t, std::uint64_t> probe(std::uint64_t hash, unsigned number, std::size_t words) {
    const std::uint64_t bits = hash >> (16 * number);
    return {(bits >> 6U) & (words - 1), 1ULL << (bits & 63U)};
}

void foldWhileSparse(std::vector<std::uint64_t>& bloom) {
    const std::size_t set = std::transform_reduce(bloom.begin(), bloom.end(), std::size_t{0}, std::plus<>(),
                                                  [](std::uint64_t word) { return std::popcount(word); });
    while (bloom.size() > 1 && set * 4 <= bloom.size() / 2 * 64) {
        const std::size_t half = bloom.size() / 2;
        for (std::size_t i = 0; i < half; ++i) bloom[i] |= bloom[half + i];
        bloom.resize(half);
    }
    bloom.shrink_to_fit();
}

}  // namespace

bool FieldStatistics::mayHold(const Value& value) const {
    if (value.isNumber() ? value.real() < least || value.real() > most : present == numbers) return false;
    const std::uint64_t hash = hashOf(value);
    for (unsigned number = 0; number < probes && !bloom.empty(); ++number) {
        const auto [word, bit] = probe(hash, number, bloom.size());
        if ((bloom[word] & bit) == 0) return false;
    }
    return true;
}

std::uint64_t bloomSignature() {
    std::uint64_t signature = hashOf(Value::ofInteger(probes));
    for (const std::string_view text : {"ab", "write", "0123456789abcdef", "a text of more than two words"})
        signature = signature * 31 + hashOf(Value::ofText(text));
    return signature;
}

StatisticsBuilder::StatisticsBuilder() {
    for (std::size_t slot = 0; slot < indexedSlots; ++slot) {
        if (!isTime(slot)) statistics_.fields[slot].bloom.resize(bloomWords);
    }
}

void StatisticsBuilder::add(const Event& event) {
    ++statistics_.events;
    statistics_.hashesAtTop = statistics_.hashesAtTop || event.hashesAtTop;
#pragma GCC unroll 9
    for (std::size_t slot = 0; slot < indexedSlots; ++slot) {
        const Value& value = event.slotted[slot];
        if (!value) continue;
        FieldStatistics& field = statistics_.fields[slot];
        ++field.present;
        field.numbers += value.isNumber() ? 1 : 0;
        if (!isTime(slot) && value.kind() == latest_[slot].value.kind() && value == latest_[slot].value)
            continue;
        if (value.isNumber()) {
            field.least = std::min(field.least, value.real());
            field.most = std::max(field.most, value.real());
        }
        if (!isTime(slot)) addNew(slot, value);
    }
}

void StatisticsBuilder::addNew(std::size_t slot, const Value& value) {
    FieldStatistics& field = statistics_.fields[slot];
    const std::uint64_t hash = hashOf(value);
    for (unsigned number = 0; number < probes; ++number) {
        const auto [word, bit] = probe(hash, number, bloomWords);
        field.bloom[word] |= bit;
    }
    Latest& latest = latest_[slot];
    latest.varied = field.present > 1;
    if (value.kind() == Value::Kind::Text && value.text().size() <= latest.text.size()) {
        latest.value = Value::ofText(
            {latest.text.data(), std::copy(value.text().begin(), value.text().end(), latest.text.data())});
    } else {
        latest.value = value.isNumber() ? value : Value();
    }
}

ChunkStatistics StatisticsBuilder::finish() {
    for (std::size_t slot = 0; slot < indexedSlots; ++slot) {
        const Latest& latest = latest_[slot];
        if (latest.value && !latest.varied) statistics_.fields[slot].only = latest.value.json();
        foldWhileSparse(statistics_.fields[slot].bloom);
    }
    return std::move(statistics_);
}

}  // namespace stagescope::trace
