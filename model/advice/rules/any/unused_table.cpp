#include "model/advice/rules/rule.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/uses.h"

namespace stagescope::advice {
namespace {

/// Whether a call at this level has no other effect than to give the table.
bool onlyMakesTable(const Subject& stage, const Site& site, const CallChain& chain, std::size_t level) {
    const LinePath path(site.path.begin() + static_cast<std::ptrdiff_t>(level), site.path.end());
    if (level > 0 &&
        (!onlyReturnOf(functionAround(*chain[level - 1])) || !onlyMakesTable(stage, site, chain, level - 1)))
        return false;
    return !anyIn(*chain[level], [&](const Node& node) {
        const std::string& name = lastNameOf(node.child("func"));
        const Site* other = stage.facts.find(path, name);
        const bool isHarmless =
            &node == chain[level].node || (other && other->made) || name == "join" ||
            callsBuiltin(chain[level].at(node), {"len", "int", "str", "float", "bool", "list"});
        return node.isAny({"NamedExpr", "Yield", "Await"}) || (node.is("Call") && !isHarmless);
    });
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    const Tables* made = site.made;
    if (!stage.facts.isRecorded || !made || made->maker != &site || made->rows == 0 || !made->uses.empty() ||
        !made->takers.empty() || site.is({"apply", "iterrows", "pop", "reduce"}))
        return {};
    const Code call = stage.source.callOf(site);
    const CallChain chain = stage.source.chainOf(site.path, call);
    const Uses uses = call ? usesOf(stage.program, call, &chain) : std::nullopt;
    if (!uses || !uses->empty())
        return stage.passOver(site.path, "no call used the table, but a line may read it");
    // One that is repeated as a statement of its own is there to be timed, or for its effect.
    if (call->parent->is("Expr") && !made->isOneInEachProcess()) return {};
    constexpr double allOfIt = 1000;
    Sighting sighting = Sighting::of(
        {&site}, allOfIt,
        fmt::format("It took {} to make {} of {}. No call used {}, and no line reads {}.",
                    formatSeconds(site.seconds), counted(made->tables, "table"), counted(made->rows, "row"),
                    made->tables == 1 ? "it" : "them", made->tables == 1 ? "it" : "them"));
    if (made->bytesAtPeak > 0) sighting.bytes = made->bytesAtPeak;
    const std::size_t level = chain.levelOfReceiver();
    if (level > 0) sighting.cause = site.path[level];
    const Code statement = chain[level].parent();
    const Layout layout(*statement.module);
    const Node& name = assignedName(*statement);
    if (site.raised > 0 || !onlyMakesTable(stage, site, chain, level))
        return sighting.withoutPatch("the line may have another effect");
    if (name && !readsOf(statement.at(name)).empty())
        return sighting.withoutPatch("a later line still names the variable");
    if (!statement->isAny({"Assign", "AnnAssign"}) || !layout.standsAlone(*statement))
        return sighting.withoutPatch(awkwardLayout);
    sighting.fix =
        Fix::patch("No other code reads the table, and the program does not rely on an error in making it.",
                   "No call used it, and no line of this stage's code or of what that imports reads it.");
    sighting.fix.add(*statement.module, layout.removing(*statement));
    return sighting;
}

}  // namespace

extern const Rule unusedTable = {.name = "unused-table",
                                 .habit = "A table is made and never used",
                                 .cheaper = "# Do not make it.",
                                 .equalWhen = "Making it has no other effect, and no other code reads it.",
                                 .atSite = find};

}  // namespace stagescope::advice
