#include <cstdlib>

#include "model/trace/query.h"

using namespace stagescope::trace;

/// Pruning must never contradict the test itself.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    constexpr std::string_view line =
        R"({"name":"read","cat":"POSIX","pid":7,"ts":1.5,"dur":3,"args":{"fhash":"f","a":{"b":true}}})";
    static EventParser parser;
    static const ChunkStatistics statistics = [&] {
        StatisticsBuilder builder;
        parser.parse(line);
        builder.add(parser.event());
        return builder.finish();
    }();
    try {
        const QueryPtr query = Query::parse({reinterpret_cast<const char*>(data), size});
        if (!query) return 0;
        const bool matches = query->matches(parser.event());
        if (query->judge(statistics) == (matches ? Query::Verdict::None : Query::Verdict::All)) std::abort();
        if (matches && !query->mayMatchLine(line)) std::abort();
    } catch (const QueryError& error) {
        if (error.column() > size + 1) std::abort();
    }
    return 0;
}
