#include "model/record/trace_packing.h"

#include <zlib.h>

#include <fstream>

namespace stagescope {
namespace {

namespace fs = std::filesystem;

bool compress(const Path& plain, const Path& packed) {
    constexpr std::size_t memberBytes = 16U << 20U;  // as DFTracer's own, which can be read in parallel
    std::ifstream input(plain, std::ios::binary);
    gzFile output = gzopen(packed.c_str(), "wb1e");
    if (!output) return false;
    bool written = input.is_open();
    std::size_t inMember = 0;
    // A last line with no end is the event that was being written when its process was killed.
    for (std::string line; written && std::getline(input, line) && !input.eof();) {
        if (inMember >= memberBytes) {
            written = gzflush(output, Z_FINISH) == Z_OK;
            inMember = 0;
        }
        line += '\n';
        written = written && gzfwrite(line.data(), line.size(), 1, output) == 1;
        inMember += line.size();
    }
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
