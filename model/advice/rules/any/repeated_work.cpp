#include "model/advice/rules/any/line_time.h"
#include "model/python/flow/invariants.h"
#include "model/python/long_lines.h"

namespace stagescope::advice {
namespace {

void hoist(const Subject& stage, const Invariant& invariant, Fix& patch) {
    const auto& [value, statement, inner] = invariant;
    std::string code =
        value->line == value->endLine || value->is("Call") ? value.text() : "(" + value.text() + ")";
    const Code whole = value.parent();
    const Code variable = value.at(assignedName(*whole));
    if (variable && !inner && whole->parent == statement.node && variable.variable().bindings.size() == 1 &&
        Layout(*value.module).standsAlone(*whole) && value->line == value->endLine) {
        patch.addLineBefore(statement, whole.text());
        return patch.add(*value.module, Layout(*value.module).removing(*whole));
    }
    const std::string item = inner ? inner.child("target").text() : "";
    if (inner) code = fmt::format("{{{0}: {1} for {0} in {2}}}", item, code, inner.child("iter").text());
    const std::string name = stage.names.nameFor(statement, nameOfValue(value) + (inner ? "_of" : ""), code);
    const Edit line = Layout(*value.module).lineBefore(*statement, assignmentBefore(statement, name, code));
    if (std::ranges::count(patch.changes[value.module->file], line) == 0) patch.add(*value.module, line);
    patch.replace(value, inner ? fmt::format("{}[{}]", name, item) : name);
    patch.keep(value);
}

std::optional<Sighting> atLine(const Subject& stage, const LinePath& path, const LineTime& time) {
    std::vector<Invariant> invariants;
    const auto isWork = [](const Code& code) { return code->isAny({"Call", "Compare"}); };
    const std::vector<Code> calls = stage.source.allAt(path.front(), isWork);
    for (const Code& call : calls) {
        const auto holdsIt = [&](const Invariant& known) { return known.value->contains(*call); };
        if (std::ranges::any_of(invariants, holdsIt)) continue;
        if (const std::optional<Invariant> invariant = invariantAround(call))
            invariants.push_back(*invariant);
    }
    if (invariants.empty())
        return calls.empty() || loopsAround(*calls.front()).empty()
                   ? std::nullopt
                   : stage.passOver(path, "its calls may give something else each time");
    const bool isAllHoisted = std::ranges::all_of(calls, [&](const Code& call) {
        const auto holdsIt = [&](const Invariant& one) { return one.value->contains(*call); };
        return std::ranges::any_of(invariants, holdsIt) || methodOf(*call) == "append";
    });
    std::vector<Code> values;
    values.reserve(invariants.size());
    for (const Invariant& invariant : invariants) values.push_back(invariant.value);
    Sighting sighting{.path = path};
    countTimeOf(values, isAllHoisted, path, time, sighting);
    if (sighting.spent < secondsOfTwoSamples) return {};
    sighting.saving = savedBy(2, sighting.spent);
    sighting.evidence =
        fmt::format("About {} went on code whose variables the loop at {} does not set.",
                    formatSeconds(sighting.spent), stage.source.stepOf(invariants.front().statement).site());
    Fix patch = Fix::patch(
        "What the code reads does not change while the loop runs, and it can be worked out even if no turn "
        "needs it.",
        "No line of the loop changes the variables that it names.");
    for (const Invariant& invariant : invariants) hoist(stage, invariant, patch);
    sighting.takePatch(patch, *calls.front().module);
    return sighting;
}

std::vector<Sighting> find(const Subject& stage) {
    std::vector<Sighting> sightings;
    for (const auto& [path, time] : timesOfLines(stage.facts)) {
        if (std::optional<Sighting> sighting =
                time.seconds() < secondsOfTwoSamples ? std::nullopt : atLine(stage, path, time))
            sightings.push_back(std::move(*sighting));
    }
    return sightings;
}

}  // namespace

extern const Rule repeatedWork = {.name = "repeated-work",
                                  .habit = "The same work is done in each turn of a loop",
                                  .cheaper = "{instead}",
                                  .equalWhen = "The loop changes nothing that the work reads.",
                                  .inStage = find};

}  // namespace stagescope::advice
