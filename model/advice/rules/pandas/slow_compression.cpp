#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    const auto isGzip = [](const std::string& file) { return file.ends_with(".gz"); };
    const bool writesGzip =
        site.is({"to_csv", "to_json", "to_pickle"}) && std::ranges::any_of(site.filesWritten, isGzip);
    const Code call = writesGzip ? stage.source.callOf(site) : Code();
    const Node& given = keywordArgument(*call, "compression");
    if (!call || !call->child("args") || (given && !isText(given))) return {};
    Sighting sighting = Sighting::of(
        {&site}, 1.5,
        fmt::format("It took {} to write, with gzip at its slowest level.", formatSeconds(site.seconds)));
    sighting.words = {{"write", call.child("func").text()}, {"file", call.child("args").text()}};
    return sighting.withoutPatch("the file would be larger");
}

}  // namespace

extern const Rule slowCompression = {
    .name = "slow-compression",
    .library = &libraries::pandas,
    .habit = "A file is compressed as hard as gzip can",
    .cheaper = "{write}({file}, ..., compression={'method': 'gzip', 'compresslevel': 1})",
    .equalWhen = "A larger file, which holds the same, will do.",
    .atSite = find};

}  // namespace stagescope::advice
