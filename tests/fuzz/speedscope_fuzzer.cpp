#include <cmath>
#include <cstdlib>

#include "model/import/speedscope/reader.h"

using namespace stagescope;

/// A file is refused with a Failure, or gives sums that can be shown.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const auto content =
            speedscope::readContent({reinterpret_cast<const char*>(data), size}, "f", "stage");
        for (const ProcessStacks& process : content.processes) {
            for (const auto& [metric, isSampled] : content.isSampled) {
                const double total = process.costs->total(metric).value_or(0);
                if (!std::isfinite(total) || total < 0) std::abort();
            }
        }
    } catch (const Failure& failure) {
        if (failure.problem().cause.empty()) std::abort();
    }
    return 0;
}
