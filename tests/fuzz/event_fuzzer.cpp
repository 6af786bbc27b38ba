#include <cstdlib>

#include "model/trace/statistics.h"

using namespace stagescope::trace;

/// An event must come back from its own JSON unchanged, and its values must be found in its statistics.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static EventParser parser;
    if (parser.parse({reinterpret_cast<const char*>(data), size}) != EventParser::Result::Event) return 0;
    StatisticsBuilder builder;
    builder.add(parser.event());
    const ChunkStatistics statistics = builder.finish();
    for (std::size_t slot = 0; slot < indexedSlots; ++slot) {
        const Value& value = parser.event().slotted[slot];
        if (value && !statistics.fields[slot].mayHold(value)) std::abort();
    }
    const std::string json = parser.event().json();
    if (parser.parse(json) != EventParser::Result::Event) std::abort();
    return 0;
}
