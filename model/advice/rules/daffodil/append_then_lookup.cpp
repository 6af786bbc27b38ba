#include "model/advice/code/call_chain.h"
#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

constexpr const char* equalWhen =
    "No key is appended twice: record_append replaces the row that has the same key.";

constexpr Count fewestCalls = 100;

/// In a plain profile, which has no times of calls, the nearest in the same module.
const Site* appendBeside(const Site& lookup, const Tables& tables) {
    const Site* best = nullptr;
    const auto distance = [&](const Site* site) {
        const Step& there = site->path.front();
        return there.module == lookup.path.front().module ? std::abs(there.line - lookup.path.front().line)
                                                          : 1'000'000;
    };
    for (const Site* use : tables.uses) {
        if (use->method == "append" && use->calls >= fewestCalls && use->overlaps(lookup) &&
            (!best || distance(use) < distance(best)))
            best = use;
    }
    return best;
}

void addPatch(Sighting& sighting, const Subject& stage, const Site& append, const Code& call) {
    const CallChain chain(stage.program, append.path, call);
    const Code row = call.child("args");
    const Code table = call.receiver();
    sighting.words["table"] = table.text();
    if (append.types && append.types->repeatedKeys) {
        sighting.evidence +=
            " Some of its rows had the same key, and record_append would keep only one of those.";
        return;
    }
    if (argumentCount(*call) != 1 || !row || !isReference(*table)) return;
    const Code origin = chain.originOf(*row).first;
    const bool isList = origin->is("List") && !origin->child("elts").is("Dict");
    if (!isList && !origin->isAny({"Dict", "DictComp"}) && !callsBuiltin(origin, {"dict"})) return;
    Patch& patch = sighting.patch.emplace(Patch{.equalWhen = equalWhen,
                                                .check = "The run shows no repeated key, but a key is seen "
                                                         "only if a lookup and another append follow it."});
    const std::size_t name = startOfLastName(call->child("func"));
    patch.add(*call.module, {name, name, "record_"});
    if (!isList) return;
    patch.add(*call.module, {row->begin, row->begin, fmt::format("dict(zip({}.columns(), ", table.text())});
    patch.add(*call.module, {row->end, row->end, "))"});
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    constexpr double slowLookup = 10e-6;  // one that rebuilds no index takes about 2 µs
    if (!site.is({"select_record", "select_krows", "keys", "__contains__"}) || site.calls < fewestCalls ||
        site.seconds < slowLookup * site.calls)
        return {};
    for (const Tables* tables : site.on) {
        const Site* append =
            stage.facts.isRecorded || tables->isKeyed ? appendBeside(site, *tables) : nullptr;
        if (!append) continue;
        Sighting sighting = Sighting::of(
            {&site}, 30,
            fmt::format("{} in {} took {} each. It also had {}, each of which drops its index.",
                        counted(site.calls, "lookup"), tables->name, formatSeconds(site.seconds / site.calls),
                        counted(append->calls, "append")));
        sighting.sites.push_back(append);
        sighting.patched = append;
        sighting.cause = append->path.front();
        sighting.inferred = "which table it was, and that the calls took turns";
        if (const Code call = stage.program.callOf(*append)) addPatch(sighting, stage, *append, call);
        return sighting;
    }
    return {};
}

}  // namespace

extern const Rule appendThenLookup = {
    .name = "append-then-lookup",
    .library = &libraries::daffodil,
    .habit = "Appends and key lookups take turns",
    .cheaper =
        "{table}.record_append(record)  # keeps the index\n"
        "{table}.record_append(dict(zip({table}.columns(), row)))  # for a row that is a list",
    .equalWhen = equalWhen,
    .key = "bundle_entity_vars: true",
    .atSite = find};

}  // namespace stagescope::advice
