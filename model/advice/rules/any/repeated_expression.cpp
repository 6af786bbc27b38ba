#include "model/advice/rules/any/line_time.h"
#include "model/python/flow/invariants.h"
#include "model/python/long_lines.h"

namespace stagescope::advice {
namespace {

using Times = std::map<LinePath, LineTime>;

bool isFilter(const Code& code) {
    return code->is("Subscript") &&
           anyIn(code->child("slice"), [](const Node& node) { return node.is("Compare"); });
}

bool isCopiedFilter(const Code& code) {
    return isFilter(code) && anyIn(*statementOf(*code).parent, [&](const Node& node) {
               return node.is("Subscript") && node.begin > code->begin && code.at(node).text() == code.text();
           });
}

/// The largest expression of the statement that has copies and is none of those that are `seen`.
std::vector<Code> largestCopiedIn(const Code& statement, const Step& line, const Subject& stage,
                                  const std::vector<Code>& seen) {
    for (const Node* node : statement->all()) {
        const Code code = statement.at(*node);
        const auto overlaps = [&](const Code& other) {
            return other->contains(*node) || node->contains(*other);
        };
        const bool isWork = isFilter(code) || (node->is("Call") &&
                                               !callsBuiltin(code, {"len", "str", "int", "float", "range"}));
        if (!isWork || &statementOf(*node) != statement.node || std::ranges::any_of(seen, overlaps) ||
            stage.source.stepOf(code) != line)
            continue;
        if (std::vector<Code> copies = withItsCopies(code); copies.size() > 1) return copies;
    }
    return {};
}

std::optional<Sighting> ofCopies(const Subject& stage, const LinePath& path, const std::vector<Code>& copies,
                                 const Times& times) {
    const Code& value = copies.front();
    std::set<Step> steps;
    for (const Code& copy : copies) steps.insert(stage.source.stepOf(copy));
    Sighting sighting{.path = path, .restsOnSourceAlone = true, .otherLines = {steps.begin(), steps.end()}};
    const bool hasFilter = anyIn(*value, [&](const Node& node) { return isFilter(value.at(node)); });
    for (const Step& step : steps) {
        LinePath beside = path;
        beside.front() = step;
        if (times.contains(beside)) countTimeOf({value}, hasFilter, beside, times.at(beside), sighting);
    }
    if (sighting.spent < secondsOfTwoSamples) return {};
    sighting.saving = savedBy(1.5, sighting.spent);
    sighting.evidence = fmt::format("About {} went on code that is written {} times.",
                                    formatSeconds(sighting.spent), copies.size());
    Fix patch = Fix::patch(
        "Nothing that the code reads, or gives, is changed between its copies, even under another name.",
        "No line between them changes the variables that it names.");
    const Code statement = value.at(statementOf(*value));
    const Node& holder = value->child("value");
    const std::string wish =
        isFilter(value)
            ? "selected_" + wordFor(holder["attr"] == "loc" ? holder.child("value") : holder, "rows")
            : nameOfValue(value);
    const std::string name = stage.names.nameFor(statement, wish, value.text());
    patch.addLineBefore(statement, assignmentBefore(statement, name, value.text()));
    for (const Code& copy : copies) patch.replace(copy, name);
    patch.keep(copies.back());
    sighting.takePatch(patch, *value.module);
    return sighting;
}

std::vector<Sighting> find(const Subject& stage) {
    const Times times = timesOfLines(stage.facts);
    std::map<LinePath, std::vector<Code>> seenByCallers;
    std::vector<Sighting> sightings;
    for (const auto& [path, time] : times) {
        if (time.seconds() < secondsOfTwoSamples / 4) continue;
        const std::vector<Code> parts = stage.source.allAt(path.front(), [](const Code&) { return true; });
        if (parts.empty()) continue;
        std::vector<Code>& seen = seenByCallers[{path.begin() + 1, path.end()}];
        const std::vector<Code> copies =
            largestCopiedIn(parts.front().at(statementOf(*parts.front())), path.front(), stage, seen);
        if (copies.empty()) {
            const auto isMissed = [&](const Code& part) {
                return std::ranges::count(seen, part) == 0 && isCopiedFilter(part);
            };
            if (time.seconds() >= secondsOfTwoSamples && std::ranges::any_of(parts, isMissed))
                std::ignore = stage.passOver(path, "no copy of its code is sure to give the same");
            continue;
        }
        seen.insert(seen.end(), copies.begin(), copies.end());
        if (std::optional<Sighting> sighting = ofCopies(stage, path, copies, times))
            sightings.push_back(std::move(*sighting));
    }
    return sightings;
}

}  // namespace

extern const Rule repeatedExpression = {.name = "repeated-expression",
                                        .habit = "The same filter or call is written several times",
                                        .cheaper = "{instead}",
                                        .equalWhen = "Nothing that it reads changes in between.",
                                        .inStage = find};

}  // namespace stagescope::advice
