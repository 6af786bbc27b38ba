#include <cstdlib>

#include "model/base/problem.h"
#include "model/import/recording/reader.h"

using namespace stagescope;

/// A file is refused with a Failure, or all that it refers to is there.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const auto content = recording::readContent({reinterpret_cast<const char*>(data), size}, "f");
        for (const auto& process : content.processes) {
            const std::size_t paths = process->paths.paths().size();
            for (const auto& calls : process->calls) {
                if (calls.path >= paths || (calls.on && process->origins.at(*calls.on).path >= paths))
                    std::abort();
            }
            for (const auto& alive : process->aliveAtPeak) {
                if (process->origins.at(alive.origin).path >= paths) std::abort();
            }
        }
    } catch (const Failure& failure) {
        if (failure.problem().cause.empty()) std::abort();
    }
    return 0;
}
