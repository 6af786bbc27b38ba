#include "model/advice/rules/daffodil/appends.h"
#include "model/python/flow/call_chain.h"

namespace stagescope::advice {
namespace {

constexpr const char* equalWhen =
    "No key is appended twice: record_append replaces the row that has the same key.";

constexpr Count fewestCalls = 100;

const Pattern appending{"$table.append($row, ...)"};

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

Fix patchFor(const Subject& stage, const Site& append, const Match& call) {
    if (append.types && append.types->repeatedKeys)
        return Fix::declined(
            "some of its rows had the same key, and record_append would keep only one of those");
    if (!call) return Fix::declined(notInSource);
    if (argumentCount(*call.whole) > 1) return Fix::declined(otherArguments);
    const Code row = call["row"];
    if (!isReference(*call["table"])) return Fix::declined(awkwardLayout);
    const Code origin = stage.source.chainOf(append.path, call.whole).originOf(*row).first;
    const bool isList = origin->is("List") && !origin->child("elts").is("Dict");
    if (!isList && !origin->isAny({"Dict", "DictComp"}) && !callsBuiltin(origin, {"dict"}))
        return Fix::declined("what is appended may be several rows");
    Fix patch = Fix::patch(
        equalWhen,
        "The run shows no repeated key, but a key is seen only if a lookup and another append follow it.");
    keepLastRow(patch, call);
    const std::size_t name = startOfLastName(call.whole->child("func"));
    patch.add(*row.module, {name, name, "record_"});
    if (!isList) return patch;
    patch.add(*row.module,
              {row->begin, row->begin, fmt::format("dict(zip({}.columns(), ", call["table"].text())});
    patch.add(*row.module, {row->end, row->end, "))"});
    return patch;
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
        const Match call = appending.match(stage.source.callOf(*append));
        sighting.takeWordsOf(call);
        sighting.fix = patchFor(stage, *append, call);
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
    .settings = {&optimize::Settings::bundleKeyPasses},
    .atSite = find};

}  // namespace stagescope::advice
