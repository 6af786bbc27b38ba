#include "model/record/stage/trace_packing.h"

#include <zlib.h>

#include <charconv>
#include <fstream>

#include "model/base/text.h"

namespace stagescope {
namespace {

namespace fs = std::filesystem;

/// A process that ends by a signal or by exec writes no end event, though its trace is whole. Readers take
/// the lack of one for a cut, so it is supplied.
class EndSupplier {
public:
    void follow(const std::string& line) {
        if (line.find(R"("name":"start","cat":"dftracer")") != std::string::npos) start_ = line;
        if (line.find(R"("name":"end","cat":"dftracer")") != std::string::npos) start_.clear();
        lastMoment_ = std::max(lastMoment_, numberAfter(line, R"("ts":)") + numberAfter(line, R"("dur":)"));
    }

    /// The start event, renamed and moved to the last moment that the trace knows. Empty if none is needed.
    [[nodiscard]] std::string missingEnd() const {
        const auto field = [](std::int64_t time) { return R"("ts":)" + std::to_string(time); };
        return replaced(replaced(start_, R"("name":"start")", R"("name":"end")"),
                        field(numberAfter(start_, R"("ts":)")), field(lastMoment_));
    }

private:
    static std::int64_t numberAfter(const std::string& line, std::string_view key) {
        const std::size_t at = line.find(key);
        std::int64_t number = 0;
        if (at != std::string::npos)
            std::from_chars(&line[at + key.size()], line.data() + line.size(), number);
        return number;
    }

    std::string start_;
    std::int64_t lastMoment_ = 0;
};

bool compress(const Path& plain, const Path& packed) {
    constexpr std::size_t memberBytes = 16U << 20U;  // as DFTracer's own, which can be read in parallel
    std::ifstream input(plain, std::ios::binary);
    gzFile output = gzopen(packed.c_str(), "wb1e");
    if (!output) return false;
    bool written = input.is_open();
    std::size_t inMember = 0;
    EndSupplier ends;
    // A last line with no end is the event that was being written when its process was killed.
    for (std::string line; written && std::getline(input, line) && !input.eof();) {
        if (inMember >= memberBytes) {
            written = gzflush(output, Z_FINISH) == Z_OK;
            inMember = 0;
        }
        line += '\n';
        ends.follow(line);
        written = written && gzfwrite(line.data(), line.size(), 1, output) == 1;
        inMember += line.size();
    }
    written = written && gzputs(output, ends.missingEnd().c_str()) >= 0;
    return gzclose(output) == Z_OK && written && !input.bad() && inMember > 0;
}

}  // namespace

void packTraces(const Path& folder) {
    std::error_code ignored;
    const std::vector<Path> files(fs::directory_iterator(folder, ignored), {});
    for (const Path& plain : files) {
        if (plain.extension() != ".pfw") continue;
        const Path packed = plain.native() + ".gz";
        fs::remove(compress(plain, packed) ? plain : packed, ignored);
    }
}

}  // namespace stagescope
