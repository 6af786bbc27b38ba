#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    const Code call = site.method == "to_csv" && site.isReadBack ? stage.source.callOf(site) : Code();
    const auto isOneColumn = [](const Tables* tables) {
        return tables->mostColumns == 1;
    };  // may be a Series
    if (!call || std::ranges::any_of(site.on, isOneColumn)) return {};
    Sighting sighting = Sighting::of(
        {&site}, 3,
        fmt::format("It took {} to write {}, which the pipeline parses again.", formatSeconds(site.seconds),
                    listed({site.filesWritten.begin(), site.filesWritten.end()}, 2)));
    sighting.words["table"] = call.receiver().text();
    return sighting.withoutPatch("the file would be another");
}

}  // namespace

extern const Rule csvReadBack = {
    .name = "csv-read-back",
    .library = &libraries::pandas,
    .habit = "A table is handed on as CSV",
    .cheaper = "{table}.to_parquet(path)  # and read_parquet where it is read; pip install pyarrow",
    .equalWhen =
        "No one else needs the CSV file, and the reader does not rely on its types being guessed afresh.",
    .atSite = find};

}  // namespace stagescope::advice
