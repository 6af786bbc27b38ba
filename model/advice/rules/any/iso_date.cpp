#include "model/advice/rules/rule.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/loops.h"
#include "model/python/imports.h"

namespace stagescope::advice {
namespace {

bool parsesIsoText(const Code& call) {
    if (!call->is("Call") ||
        importedName(*call.module, call->child("func")) != "datetime.datetime.strptime" ||
        call->list("args").size() != 2)
        return false;
    const Code given = call.at(*call->list("args").back());
    const Code format = given->is("Name") ? valueOf(given) : given;
    return isText(*format) &&
           isAmong(replaced((*format)["value"], " ", "T"), "%Y-%m-%d %Y-%m-%dT%H:%M %Y-%m-%dT%H:%M:%S");
}

std::optional<Sighting> atLine(const Subject& stage, const LinePath& path, const Work& work) {
    const std::vector<Code> calls = stage.source.allAt(path.front(), parsesIsoText);
    if (calls.empty()) return {};
    const CallChain chain = stage.source.chainOf(path, calls.front());
    if (mayBeCaught(chain, chain.size() - 1))
        return stage.passOver(path, "the code may rely on the error for a date in another form");
    Sighting sighting{.path = path,
                      .work = {{{path, work.what}, work.elapsed}},
                      .spent = work.elapsed,
                      .saving = savedBy(10, work.elapsed),
                      .evidence = fmt::format("About {} went on strptime.", formatSeconds(work.elapsed))};
    Fix patch = Fix::patch("Each text is a date in that format, with two digits for every part but the year.",
                           "A run does not note the texts.");
    for (const Code& call : calls) {
        if (isInFormattedString(*call)) return stage.passOver(path, awkwardLayout);
        const Node& text = call->child("args");
        patch.add(*call.module, {startOfLastName(call->child("func")), text.begin, "fromisoformat("});
        patch.add(*call.module, {text.end, call->end, ")"});
        patch.keep(call);
    }
    sighting.takePatch(patch, *calls.front().module);
    return sighting;
}

std::vector<Sighting> find(const Subject& stage) {
    std::vector<Sighting> sightings;
    for (const auto& [path, all] : stage.facts.work) {
        const auto work =
            std::ranges::find_if(all, [](const Work& one) { return one.what.starts_with("_strptime."); });
        if (std::optional<Sighting> sighting = work == all.end() ? std::nullopt : atLine(stage, path, *work))
            sightings.push_back(std::move(*sighting));
    }
    return sightings;
}

}  // namespace

extern const Rule isoDate = {.name = "iso-date",
                             .habit = "strptime parses dates that are in the standard form",
                             .cheaper = "{instead}",
                             .equalWhen = "Each date is written in full, as in 2024-01-05.",
                             .inStage = find};

}  // namespace stagescope::advice
