#include "model/advice/rules/rule.h"
#include "model/python/flow/invariants.h"
#include "model/python/long_lines.h"

namespace stagescope::advice {
namespace {

constexpr double fewestSeconds = 0.02;  // two samples

/// The time of one line at the end of one call path.
struct LineTime {
    std::vector<const Site*> sites;
    std::vector<Work> work;
};

/// Whether a call in the code has the last word of this name, such as "numpy.mean" or "groupby.sum".
bool hasCallOf(const Code& code, std::string_view name) {
    const std::string last = replaced(split(name, '.').back(), "()", "");
    return anyIn(*code,
                 [&](const Node& node) { return node.is("Call") && lastNameOf(node.child("func")) == last; });
}

/// Such as "price_mean".
std::string nameFor(const Code& value) {
    if (const Node& name = assignedName(*value->parent)) return "same_" + name["id"];
    if (!value->is("Call")) return wordFor(*value, "fixed") + "_value";
    const Node& operand =
        value->child("args") && !isText(value->child("args")) ? value->child("args") : receiverOf(*value);
    const Node& subject =
        operand.is("Subscript") && !isText(operand.child("slice")) ? operand.child("value") : operand;
    return wordFor(subject, "fixed") + "_" + wordFor(value->child("func"), "value");
}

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
    const std::string name = stage.names.nameFor(statement, nameFor(value) + (inner ? "_of" : ""), code);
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
    const auto isHoisted = [&](std::string_view name) {
        return std::ranges::any_of(invariants,
                                   [&](const Invariant& one) { return hasCallOf(one.value, name); });
    };
    // Samples do not tell operators and built-in functions apart.
    const bool isAllHoisted = std::ranges::all_of(calls, [&](const Code& call) {
        const auto holdsIt = [&](const Invariant& one) { return one.value->contains(*call); };
        return std::ranges::any_of(invariants, holdsIt) || methodOf(*call) == "append";
    });
    const bool goesThroughItems = std::ranges::any_of(split("sum sorted set max min list", ' '), isHoisted);
    Sighting sighting{.path = path};
    for (const Site* site : time.sites) {
        if (!isAllHoisted && !isHoisted(site->method)) continue;
        sighting.sites.push_back(site);
        sighting.spent += site->elapsed;
    }
    for (const Work& work : time.work) {
        if (work.what.empty() ? !isAllHoisted && !goesThroughItems : !isHoisted(work.what)) continue;
        sighting.work[{path, work.what}] = work.elapsed;
        sighting.spent += work.elapsed;
    }
    if (sighting.spent < fewestSeconds) return {};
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
    std::map<LinePath, LineTime> lines;
    for (const Site& site : stage.facts.sites) lines[site.path].sites.push_back(&site);
    for (const auto& [path, work] : stage.facts.work) lines[path].work = work;
    std::vector<Sighting> sightings;
    for (const auto& [path, time] : lines) {
        double seconds = 0;
        for (const Site* site : time.sites) seconds += site->elapsed;
        for (const Work& work : time.work) seconds += work.elapsed;
        if (std::optional<Sighting> sighting =
                seconds < fewestSeconds ? std::nullopt : atLine(stage, path, time))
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
