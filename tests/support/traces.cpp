#include "tests/support/traces.h"

#include <fmt/core.h>
#include <zlib.h>

namespace stagescope::testing {
namespace {

/// Keeps every test's indexes out of the user's cache.
const TemporaryFolder cache;
const int cacheIsSet = setenv("XDG_CACHE_HOME", cache.path.c_str(), 1);

}  // namespace

std::string gzipped(std::string_view text, int level) {
    z_stream stream{};
    deflateInit2(&stream, level, Z_DEFLATED, 15 + 16, 8, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, text.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.begin()));
    stream.avail_in = text.size();
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = packed.size();
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

std::string randomTrace(std::mt19937& dice, int lines) {
    const std::vector<std::string> oddLines = {
        "[\n", "\n", "{\"name\":\"broken\n",
        std::string(R"({"name":"re\u0061d","pid":2.0,"fhash":7})") + '\n',
        std::string(R"({"pid":"1","ts":"x","args":{"dur":3,"name":"read","deep":{"n":1}}})") + '\n'};
    std::string text;
    for (int line = 0; line < lines; ++line) {
        const auto args =
            fmt::format(R"("ret":{},"fhash":{})", dice() % 9, line / 20 % 2 == 0 ? "7" : "\"f\"");
        text += dice() % 25 == 0
                    ? oddLines[dice() % oddLines.size()]
                    : call(line / 30 % 2 == 0 ? "POSIX" : "app", dice() % 3 == 0 ? "read" : "write", line,
                           dice() % 9, args, line / 40);
    }
    return text;
}

std::string call(std::string_view cat, std::string_view name, std::int64_t start, std::int64_t duration,
                 std::string_view args, int pid, int tid) {
    return fmt::format(R"({{"name":"{}","cat":"{}","pid":{},"tid":{},"ts":{},"dur":{},"ph":1,"args":{{{}}}}})"
                       "\n",
                       name, cat, pid, tid, start, duration, args);
}

std::string definition(std::string_view kind, std::string_view name, std::string_view value, int pid) {
    return fmt::format(
        R"({{"name":"{}","cat":"dftracer","pid":{},"tid":1,"ph":4,"args":{{"name":"{}","value":"{}"}}}})"
        "\n",
        kind, pid, name, value);
}

}  // namespace stagescope::testing
