#include "model/advice/rules/any/line_time.h"
#include "model/python/effects/purity.h"
#include "model/python/flow/arguments.h"

namespace stagescope::advice {
namespace {

/// Each function of a module that is on a path, with the time of that path.
std::map<const Node*, std::pair<Code, Sighting>> timesOfFunctions(const Subject& stage) {
    std::map<const Node*, std::pair<Code, Sighting>> times;
    for (const auto& [path, time] : timesOfLines(stage.facts)) {
        std::set<const Node*> onPath;  // a function may call itself
        for (const Step& step : time.seconds() < secondsOfTwoSamples / 10 ? LinePath() : path) {
            const Code function = stage.source.functionAt(step);
            if (!function || !onPath.insert(function.node).second) continue;
            Sighting& sighting = times.try_emplace(function.node, function, Sighting()).first->second.second;
            std::ranges::copy(time.sites, std::back_inserter(sighting.sites));
            for (const Work& work : time.work) sighting.work[{path, work.what}] = work.elapsed;
            sighting.spent += time.seconds();
            sighting.otherLines.push_back(step);
        }
    }
    return times;
}

std::optional<Sighting> ofFunction(const Subject& stage, const Code& function, Sighting sighting) {
    constexpr double fewestSeconds = 0.1;
    const Node& signature = function->child("args");
    if (sighting.spent < fewestSeconds || !signature.child("args") || signature.child("kwarg") ||
        function->child("decorator_list") || !isPlainFunction(*function))
        return {};
    sighting.path = {stage.source.stepOf(function)};
    if (!restsOnArgumentsAlone(stage.program, function))
        return stage.passOver(sighting.path, "the function has effects, or reads what may change");
    std::string arguments;
    for (const Node* parameter : signature.children)
        arguments += parameter->is("arg") ? (*parameter)["arg"] + ", " : "";
    const Code start = function.at(*bodyOf(*function).front());
    if (!hasRoomBefore(start)) return stage.passOver(sighting.path, awkwardLayout);
    if (!stage.ask({"repeated_arguments", start, arguments}))
        return stage.passOver(sighting.path,
                              "a run does not show whether its arguments repeat, which tune looks for");

    Fix patch = Fix::patch(
        "The function gives the same for equal arguments, which can be hashed. No code changes what it "
        "gives, or a file that it reads.",
        "It has no effects, and the variables that it reads are set once.");
    const std::string functools = patch.nameOfLibrary(function, "functools", "functools");
    if (functools.empty()) return stage.passOver(sighting.path, awkwardLayout);
    patch.addLineBefore(function, "@" + functools + ".cache");
    const Variable* name =
        function.module->scopes.find(function.module->syntax->module(), (*function)["name"]);
    for (const Node* load : name ? name->loads : Nodes()) {
        if (load->field == "func" && !function->contains(*load)) patch.keep(function.at(*load->parent));
    }
    sighting.restsOnSourceAlone = true;
    sighting.saving = savedBy(2, sighting.spent);
    sighting.evidence =
        fmt::format("About {} went on a function, half or more of whose calls repeat an earlier one.",
                    formatSeconds(sighting.spent));
    sighting.words["function"] = (*function)["name"];
    sighting.fix = patch;
    return sighting;
}

std::vector<Sighting> find(const Subject& stage) {
    std::vector<Sighting> sightings;
    for (auto& [node, timed] : timesOfFunctions(stage)) {
        if (std::optional<Sighting> sighting = ofFunction(stage, timed.first, std::move(timed.second)))
            sightings.push_back(std::move(*sighting));
    }
    std::ranges::sort(sightings, std::greater(),
                      [](const Sighting& one) { return std::tie(one.spent, one.path); });
    return sightings;
}

}  // namespace

extern const Rule repeatedArguments = {.name = "repeated-arguments",
                                       .habit = "A helper keeps getting the same arguments",
                                       .cheaper = "@functools.cache\ndef {function}(...):",
                                       .equalWhen = "The helper only works out a value from its arguments.",
                                       .inStage = find};

}  // namespace stagescope::advice
