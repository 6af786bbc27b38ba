#include "model/advice/facts/changes.h"
#include "model/advice/rules/rule.h"
#include "model/python/tables/rows.h"

namespace stagescope::advice {
namespace {

constexpr const char* equalWhen =
    "Neither table, nor a list or a dict in a cell of one, is changed afterwards.";

const Pattern copying{"$table.copy('deep')", "$table.copy(level='deep')", "$table.copy(deep=True)"};

/// Nothing in the source may write to a row, of whatever table, as rows are shared in many ways. Nor may the
/// copy go where it cannot be followed, or have an attribute set.
bool sourceOnlyReads(const Subject& stage, const Site& site, const Code& call) {
    const CallChain chain = stage.source.chainOf(site.path, call);
    const Uses uses = usesOf(stage.program, call, &chain);
    return uses && !stage.program.all().empty() && !writeToRows(stage.program) &&
           std::ranges::all_of(*uses, [](const Code& use) {
               const Node& parent = *use->parent;
               return parent["ctx"] == "Load" || use->field == "iter" || use->field == "test" ||
                      callsBuiltin(use.parent(), {"len", "print"});
           });
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    if (site.method != "copy" || !site.made || site.on.empty()) return {};
    // A plain profile has every call on a table among its ops, but not always at a site.
    const auto hasSite = [&](const Tables& tables) {
        return std::ranges::all_of(tables.ops, [&](const auto& op) {
            return std::ranges::count(tables.uses, op.first, &Site::method) > 0;
        });
    };
    const Code call = stage.source.callOf(site);
    const Code table = copying.match(call)["table"];
    if (!table) return {};
    std::vector<const Tables*> both = site.on;
    both.push_back(site.made);
    for (const Tables* tables : both) {
        if (!hasSite(*tables)) return {};
        if (const Site* change = changeTo(*tables, [&](const Site& one) { return one.goesOnAfter(site); }))
            return stage.passOver(site.path,
                                  "the copy or the original is changed by " + callAndSite(*change));
    }
    if (!sourceOnlyReads(stage, site, call))
        return stage.passOver(site.path, "the code may change rows without a call");
    constexpr double allOfIt = 1000;
    Sighting sighting =
        Sighting::of({&site}, allOfIt,
                     fmt::format("It took {} to copy {}. No later call changed the copy or the original, and "
                                 "no line writes to rows through .lol.",
                                 formatSeconds(site.seconds), counted(site.made->rows, "row")));
    sighting.inferred = "which table was copied";
    sighting.words["table"] = table.text();
    if (table->begin != call->begin) return sighting.withoutPatch(awkwardLayout);
    const bool holdsOnlyText = stage.facts.isRecorded && site.on.front()->how.starts_with("from_csv");
    sighting.fix = Fix::patch(
        equalWhen,
        holdsOnlyText
            ? "No call changed either, and the cells were read from a CSV file."
            : "No call changed either, but a run does not show what became of a cell's own content.");
    sighting.fix.keep(call);
    sighting.fix.add(*call.module, {table->end, call->end, ""});
    return sighting;
}

}  // namespace

extern const Rule deepCopy = {.name = "deep-copy",
                              .library = &libraries::daffodil,
                              .habit = "A deep copy is made of a table that does not change",
                              .cheaper = "{table}  # itself, and no copy",
                              .equalWhen = equalWhen,
                              .atSite = find};

}  // namespace stagescope::advice
