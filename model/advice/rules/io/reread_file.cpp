#include "model/advice/rules/io/traffic.h"

namespace stagescope::advice {
namespace {

std::vector<Sighting> find(const io::Traces& stage) {
    const auto savingOf = [](const FileTraffic& use) {
        const double opensEach = numberOf(quotient(use.opens, std::ssize(use.processes)));
        return opensEach >= 3 && use.writes.calls == 0 && use.reads.calls >= use.opens
                   ? savedBy(opensEach, inSeconds(use.all.time))
                   : 0;
    };
    TrafficByName uses = trafficByFile(stage);
    uses.erase(io::StagedTrace().fileName(io::none));
    return acrossFiles(stage, uses, savingOf, [](const FileTraffic& all, const std::string& files) {
        return fmt::format("{} of {} read {} in all, and took {}.", counted(all.opens, "opening"), files,
                           all.reads.bytesAreKnown() ? formatBytes(all.reads.bytes) : "an unknown amount",
                           formatSeconds(inSeconds(all.all.time)));
    });
}

}  // namespace

extern const Rule rereadFile = {
    .name = "reread-file",
    .habit = "A file is read again and again",
    .cheaper = "@functools.cache\ndef contents(path): ...",
    .equalWhen =
        "Each opening reads the same part, the file does not change meanwhile, and no caller "
        "changes the result.",
    .inStage = [](const Subject& stage) { return find(stage.traces); }};

}  // namespace stagescope::advice
