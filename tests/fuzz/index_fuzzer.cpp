#include "model/trace/binary.h"
#include "model/trace/index.h"
#include "model/trace/query.h"

using namespace stagescope::trace;

/// Goes in behind the checksum, which would otherwise turn every input away.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    static const QueryPtr query =
        Query::parse("name == 'read' or pid in [1, 2] and not ts < 5 or args.fhash != 'f'");
    try {
        const Index index = Index::decode(
            {.body = "checkpoints", .table = {reinterpret_cast<const char*>(data), size}}, 1000);
        [[maybe_unused]] const auto problems = index.problems("fuzz.pfw");
        for (const Chunk& chunk : index.chunks) {
            [[maybe_unused]] const auto used =
                std::pair(index.checkpointOf(chunk), query->judge(chunk.statistics));
        }
    } catch (const BadCache&) {
        return 0;
    }
    return 0;
}
