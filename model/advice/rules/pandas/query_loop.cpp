#include "model/advice/rules/rule.h"
#include "model/python/formulas/queries.h"

namespace stagescope::advice {
namespace {

const Pattern querying{"$table.query($text)"};

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    constexpr Count fewestCalls = 20;
    constexpr double secondsToParse = 0.7e-3;
    if (site.method != "query" || site.calls < fewestCalls) return {};
    const double share =
        std::min(0.8, numberOf(quotient(secondsToParse * static_cast<double>(site.calls), site.seconds)));
    Sighting sighting = Sighting::of(
        {&site}, 1 / (1 - share),
        fmt::format("{} of query took {} each, on tables of up to {}.", counted(site.calls, "call"),
                    formatSeconds(site.seconds / static_cast<double>(site.calls)),
                    counted(site.mostRows, "row")));
    const Code call = stage.source.callOf(site);
    const Match match = querying.match(call);
    if (!call) return sighting.withoutPatch(notInSource);
    sighting.words["table"] = call.receiver().text();
    if (!match) return sighting.withoutPatch(otherArguments);
    try {
        Translation translation(call);
        if (!site.types || site.types->times)
            translation.need("it compares dates only with dates, or by < or > with texts");
        const Printed mask = maskOfQuery(match["text"], translation);
        sighting.fix =
            translation.patch({fmt::format("{}[{}]", Translation::receiver, mask.text)}, stage.names, "rows");
    } catch (const Untranslatable& failure) {
        return sighting.withoutPatch(replaced(failure.what(), "the function", "the query"));
    }
    return sighting;
}

}  // namespace

extern const Rule queryLoop = {.name = "query-loop",
                               .library = &libraries::pandas,
                               .habit = "A query is parsed again and again",
                               .cheaper = "{table}[{table}[column] > value]  # the same test, as a mask",
                               .equalWhen = "The mask makes the same test as the query.",
                               .atSite = find};

}  // namespace stagescope::advice
