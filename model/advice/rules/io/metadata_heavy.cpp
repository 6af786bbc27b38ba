#include "model/advice/rules/io/traffic.h"

namespace stagescope::advice {
namespace {

std::vector<Sighting> find(const io::Traces& stage) {
    constexpr std::int64_t fewestCalls = 100;
    const TrafficByName uses = trafficByFile(stage);
    io::Traffic whole;
    for (const auto& [file, use] : uses) whole += use;
    const std::int64_t calls = whole.all.calls - whole.reads.calls - whole.writes.calls;
    if (calls < fewestCalls || 2 * whole.metadataTime <= whole.all.time) return {};
    return acrossFiles(
        stage, uses, [](const FileTraffic& use) { return savedBy(2, inSeconds(use.metadataTime)); },
        [&](const FileTraffic&, const std::string& files) {
            return fmt::format("{} that move no data, on {}, took {}: {} of the stage's time in I/O.",
                               counted(calls, "call"), files, formatSeconds(inSeconds(whole.metadataTime)),
                               formatShare(numberOf(quotient(whole.metadataTime, whole.all.time))));
        });
}

}  // namespace

extern const Rule metadataHeavy = {
    .name = "metadata-heavy",
    .habit = "Most of the I/O time goes on opening, seeking and asking about files",
    .cheaper =
        "for entry in os.scandir(folder): ...  # list once, keep files open, use fewer and larger ones",
    .equalWhen = "The files do not change while the stage runs.",
    .inStage = [](const Subject& stage) { return find(stage.traces); }};

}  // namespace stagescope::advice
