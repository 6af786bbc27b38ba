#include "model/advice/rules/rule.h"
#include "model/python/flow/loops.h"
#include "model/python/flow/uses.h"

namespace stagescope::advice {
namespace {

/// The statement of the variable's own block after which nothing names it; nothing if that cannot be told.
Code lastUseOf(const Code& name) {
    const Variable& variable = name.variable();
    const Node& assignment = *name->parent;
    const auto isLater = [&](const Node* load) {
        return load->begin > assignment.end && runsAtOnce(name.module->scopes, *load, *variable.scope);
    };
    if (variable.bindings.size() != 1 || variable.shared || !loopsAround(assignment).empty() ||
        !std::ranges::all_of(variable.loads, isLater))
        return {};
    const Nodes block = blockOf(assignment);
    const Node* last = &assignment;
    for (const Node* load : variable.loads) {
        const auto holder =
            std::ranges::find_if(block, [&](const Node* statement) { return statement->contains(*load); });
        if (holder == block.end() || load->parent->isAny({"Assign", "Return"})) return {};
        if ((*holder)->begin > last->begin) last = *holder;
    }
    return last != block.back() && Layout(*name.module).standsAlone(*last) ? name.at(*last) : Code();
}

/// Whether a Daf that is still in use has its rows.
bool sharesRowsWithLiveTable(const Tables& tables) {
    return tables.library == &libraries::daffodil && std::ranges::any_of(tables.uses, [](const Site* use) {
               return use->is({"select_where", "select_by_dict", "select_irows", "__getitem__", "groupby",
                               "split_where", "copy"}) &&
                      use->made && use->made->bytesAtPeak > 0 && 2 * use->made->rows > use->rows;
           });
}

bool isStored(const Code& use) {
    return use->parent->isAny({"List", "Tuple", "Dict"}) ||
           (use->field == "args" && isAmong(methodOf(*use->parent), "append insert setdefault"));
}

std::optional<Sighting> ofTables(const Subject& stage, const Tables& tables) {
    constexpr double fewestBytes = 5 << 20;
    constexpr double fewestSeconds = 0.1;
    if (tables.bytesAtPeak < std::max(fewestBytes, stage.facts.peakBytes / 10) ||
        tables.secondsIdleAtPeak.value_or(0) < fewestSeconds || !tables.maker ||
        sharesRowsWithLiveTable(tables))
        return {};
    const Code call =
        tables.how == "Daf()" || tables.how == "DataFrame()"
            ? stage.source.onlyAt(
                  tables.path.front(),
                  [&](const Code& code) { return lastNameOf(code->child("func")) + "()" == tables.how; })
            : stage.source.callOf(*tables.maker);
    const CallChain chain = stage.source.chainOf(tables.path, call);
    const Uses uses = call ? usesOf(stage.program, call, &chain) : std::nullopt;
    // The recorder does not see when `.lol` is read.
    if (!uses || std::ranges::any_of(*uses, [](const Code& use) { return (*use->parent)["attr"] == "lol"; }))
        return stage.passOver(tables.path, "the code may still read its rows without a call");
    if (std::ranges::any_of(*uses, isStored))
        return stage.passOver(tables.path, "a list or a dict holds it too");
    Sighting sighting{.path = tables.path, .bytes = tables.bytesAtPeak};
    sighting.evidence =
        fmt::format("At the stage's peak of {}, {} held about {}. The last call on it was {} earlier.",
                    formatBytes(stage.facts.peakBytes), tables.name, formatBytes(tables.bytesAtPeak),
                    formatSeconds(*tables.secondsIdleAtPeak));
    const std::size_t level = chain.levelOfReceiver();
    if (level > 0) sighting.cause = tables.path[level];
    const Code assignment = chain[level].parent();
    if (assignment->is("Assign")) sighting.words["table"] = assignment.child("targets").text();
    const Code name = assignment.at(assignedName(*assignment));
    if (!name) return sighting.withoutPatch("the table is not in a plain variable");
    if (stage.program.isImportable(name))
        return sighting.withoutPatch("another module may import the variable");
    const Code last = lastUseOf(name);
    if (!last) return sighting.withoutPatch("the source shows no point after which nothing names it");
    sighting.fix = Fix::patch(fmt::format("No code reads {} after that line.", name.text()),
                              "No later line names it, and no later call used it.");
    sighting.fix.addLineAfter(last, "del " + name.text());
    return sighting;
}

std::vector<Sighting> find(const Subject& stage) {
    std::vector<Sighting> sightings;
    for (const Tables& tables : stage.facts.tables) {
        if (std::optional<Sighting> sighting = ofTables(stage, tables))
            sightings.push_back(std::move(*sighting));
    }
    return sightings;
}

}  // namespace

extern const Rule heldTable = {
    .name = "held-table",
    .habit = "A table is kept long after its last use",
    .cheaper = "del {table}  # after its last use",
    .equalWhen =
        "Nothing reads it later. The memory is given back only if nothing else holds the table or its cells.",
    .inStage = find};

}  // namespace stagescope::advice
