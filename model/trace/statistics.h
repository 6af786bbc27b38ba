// Summaries of each chunk's fields, by which a query skips chunks.
#pragma once

#include <limits>

#include "model/trace/event.h"

namespace stagescope::trace {

/// What one field's values are like in one chunk. It can prove that a value is absent, never that it is
/// there.
struct FieldStatistics {
    std::uint32_t present = 0;
    std::uint32_t numbers = 0;
    double least = std::numeric_limits<double>::infinity();  // rounded, which keeps the order
    double most = -std::numeric_limits<double>::infinity();
    std::string only;                  // the JSON of its one value, if it has just one
    std::vector<std::uint64_t> bloom;  // empty for times, which have only a range

    [[nodiscard]] bool mayHold(const Value& value) const;
    void members(auto& visit) { visit(present, numbers, least, most, only, bloom); }
};

struct ChunkStatistics {
    std::uint32_t events = 0;
    bool hashesAtTop = false;
    std::array<FieldStatistics, indexedSlots> fields;

    void members(auto& visit) {
        visit(events, hashesAtTop);
        for (FieldStatistics& field : fields) visit(field);
    }
};

/// Differs between builds whose Bloom filters hash differently, and so cannot read each other's.
std::uint64_t bloomSignature();

class StatisticsBuilder {
public:
    StatisticsBuilder();
    void add(const Event& event);
    ChunkStatistics finish();

private:
    /// The last value of a field, so that a run of equal ones costs one comparison each.
    struct Latest {
        Value value;
        std::array<char, 64> text{};  // longer text is not remembered
        bool varied = false;
    };

    void addNew(std::size_t slot, const Value& value);

    ChunkStatistics statistics_;
    std::array<Latest, indexedSlots> latest_;
};

}  // namespace stagescope::trace
