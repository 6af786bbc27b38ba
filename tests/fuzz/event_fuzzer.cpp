#include <cstdlib>

#include "model/base/text.h"
#include "model/trace/statistics.h"

using namespace stagescope::trace;

/// A parser that knows the shapes of the earlier lines must agree with one that has only simdjson to go by,
/// and an event's values must be found in its statistics.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    EventParser practised;
    for (const std::string_view line : stagescope::split({reinterpret_cast<const char*>(data), size}, '\n')) {
        EventParser fresh;
        const auto result = fresh.parse(line);
        if (practised.parse(line) != result) std::abort();
        if (result != EventParser::Result::Event) continue;
        if (practised.event().json() != fresh.event().json()) std::abort();
        StatisticsBuilder builder;
        builder.add(practised.event());
        const ChunkStatistics statistics = builder.finish();
        for (std::size_t slot = 0; slot < indexedSlots; ++slot) {
            const Value& value = fresh.event().slotted[slot];
            if (value.json() != practised.event().slotted[slot].json()) std::abort();
            if (value && !statistics.fields[slot].mayHold(value)) std::abort();
        }
    }
    return 0;
}
