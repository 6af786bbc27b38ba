#include "model/advice/rules/rule.h"
#include "model/python/flow/call_chain.h"

namespace stagescope::advice {
namespace {

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    const Tables* made = site.made;
    if (site.method != "select_where" || !made || !made->areOnlyUsedBy({"select_where"}) ||
        !made->takers.empty() || made->callsOf("select_where") != made->tables)
        return {};
    std::vector<const Site*> sites{&site};
    // The last of a chain is filtered no further, and so has no finding to count its time.
    const Site* next = stage.facts.isRecorded ? made->uses.front() : nullptr;
    if (next && !(next->made && next->made->areOnlyUsedBy({"select_where"}))) sites.push_back(next);
    Sighting sighting = Sighting::of(
        sites, 1.4,
        fmt::format("It took {} to make {}, and the only call on {} was another filter{}.",
                    formatSeconds(site.seconds), counted(made->tables, "table"),
                    made->tables == 1 ? "it" : "each", next ? ", at " + next->path.front().site() : ""));
    if (const Code call = stage.source.callOf(site))
        sighting.words["table"] = stage.source.chainOf(site.path, call).inCallersWords(receiverOf(*call));
    return sighting;
}

}  // namespace

extern const Rule chainedFilters = {
    .name = "chained-filters",
    .library = &libraries::daffodil,
    .habit = "A filter's result is only filtered again",
    .cheaper = "{table}.select_where(lambda row: first_test(row) and second_test(row))",
    .equalWhen = "The tests have no effects, and nothing else uses the table between them.",
    .settings = {&optimize::Settings::bundleRowPasses},
    .atSite = find};

}  // namespace stagescope::advice
