#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    // With a format, a cell of a column takes a microsecond or two, and a call for one text some tens.
    constexpr double leastSecondsPerCell = 8e-6;
    constexpr Count fewestCells = 200;
    const Count cells = site.made ? site.made->rows : site.calls;
    if (site.method != "to_datetime" || cells < fewestCells ||
        site.elapsed < leastSecondsPerCell * static_cast<double>(cells))
        return {};
    const Code call = stage.source.callOf(site);
    const Code format = call.at(keywordArgument(*call, "format"));
    if (!call || !call->child("args") || hasUnpackedArguments(*call) || keywordArgument(*call, "unit"))
        return {};
    if (format && (*format)["value"] != "mixed") return stage.passOver(site.path, "the call has a format");
    Sighting sighting =
        Sighting::of({&site}, 2,
                     fmt::format("It took {} to parse {} with no format, which is {} for each.",
                                 formatSeconds(site.seconds), counted(cells, "date"),
                                 formatSeconds(site.seconds / static_cast<double>(cells))));
    sighting.words = {{"parse", call.child("func").text()}, {"texts", call.child("args").text()}};
    if (isInFormattedString(*call)) return sighting.withoutPatch(awkwardLayout);
    const std::optional<std::string> answer = stage.ask({"date_format", call.child("args")});
    if (!answer)
        return sighting.withoutPatch("a run does not hold the format of the dates, which tune looks for");
    sighting.fix = Fix::patch(fmt::format("Each date is written as {}.", *answer), "A sample of them is.");
    sighting.fix.keep(call);
    if (format) {
        sighting.fix.replace(format, literal(*call.module, *answer));
    } else if (!sighting.fix.addArgument(call, "format=" + literal(*call.module, *answer))) {
        return sighting.withoutPatch(awkwardLayout);
    }
    return sighting;
}

}  // namespace

extern const Rule dateFormat = {.name = "date-format",
                                .library = &libraries::pandas,
                                .habit = "The format of dates is guessed for each of them",
                                .cheaper = "{parse}({texts}, format=...)  # the one that the dates have",
                                .equalWhen = "All the dates are written in one way.",
                                .atSite = find};

}  // namespace stagescope::advice
