#include "model/advice/rules/io/traffic.h"

namespace stagescope::advice {
namespace {

std::vector<Sighting> find(const io::Traces& stage) {
    constexpr std::int64_t fewestCalls = 100;
    constexpr double small = 4 << 10;
    const auto savingOf = [](const FileTraffic& use) {
        const std::int64_t calls = use.reads.calls + use.writes.calls;
        if (use.all.sizesLost + use.all.sizesNeverTraced > 0) return 0.0;
        const double mean = numberOf(quotient(use.all.bytes, calls));
        // Moving 4 KiB costs about as much as making a call.
        return calls >= fewestCalls && mean > 0 && mean <= small
                   ? inSeconds(use.all.time - use.metadataTime) * small / (small + mean)
                   : 0;
    };
    return acrossFiles(
        stage, trafficByFile(stage), savingOf, [](const FileTraffic& all, const std::string& files) {
            return fmt::format(
                "{} and {} of {} moved {} each on average, and took {}.", counted(all.reads.calls, "read"),
                counted(all.writes.calls, "write"), files,
                formatBytes(numberOf(quotient(all.all.bytes, all.reads.calls + all.writes.calls))),
                formatSeconds(inSeconds(all.all.time - all.metadataTime)));
        });
}

}  // namespace

extern const Rule smallIo = {
    .name = "small-io",
    .habit = "Files are read or written in small pieces",
    .cheaper = "open(path, 'wb', buffering=1 << 20)  # and no flush() after each piece",
    .equalWhen = "The pieces follow one another, and nothing has to see each as soon as it is written.",
    .inStage = [](const Subject& stage) { return find(stage.traces); }};

}  // namespace stagescope::advice
