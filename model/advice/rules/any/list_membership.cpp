#include "model/advice/rules/rule.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/uses.h"

namespace stagescope::advice {
namespace {

const Pattern search{"$value in $values", "$value not in $values"};

bool givesList(const Code& code) {
    if (code->is("BinOp")) {  // such as `[1, 2] * n` or `list(a) + b`
        const Code left = code.child("left");
        return left->is("List") || givesList(left);
    }
    const std::string& method = methodOf(*code);
    const bool isEmptyList = code->is("List") && code->children.empty();
    return code->is("ListComp") || isEmptyList || callsBuiltin(code, {"list", "sorted"}) || method == "col" ||
           method == "col_to_la" || method == "tolist" || method == "to_list" || method == "splitlines";
}

/// The list must have no use but to be searched, and to be appended to.
Fix patchFor(const Subject& stage, const Code& list) {
    const Uses uses = usesOf(stage.program, list);
    if (!uses) return Fix::declined("the list goes where it cannot be followed");
    if (list->parent->is("Compare")) return Fix::declined("the list is made anew for each search");
    if (isInFormattedString(*list)) return Fix::declined(awkwardLayout);
    const bool isColumn = list->is("Call") && !list->child("func").is("Name");
    Fix patch = Fix::patch("The values can be hashed, as text, numbers and tuples can and lists cannot.",
                           isColumn ? "They come from a column, but a run does not note what cells hold."
                                    : "A run does not note what a list holds.");
    for (const Code& use : *uses) {
        const Node& call = callOn(*use);
        const bool isSearched = use->field == "comparators" && isMembershipTest(*use->parent);
        if (methodOf(call) == "append" && !call.child("args").isAny({"List", "Dict", "ListComp"})) {
            const Node& method = call.child("func");
            if (use->is("Name") && use.variable().bindings.front()->is("arg"))
                return Fix::declined("a helper appends to it, and perhaps to other callers' lists");
            if (use->is("Name") && use.variable().bindings.size() > 1 && valueOf(use) != list)
                return Fix::declined("a line that appends to it may get another list");
            patch.add(*use.module, {startOfLastName(method), method.end, "add"});
        } else if (!isSearched || use->parent->child("left").isAny({"List", "Dict"})) {
            return Fix::declined("the list has another use than to be searched");
        } else {
            patch.keep(use.parent());
        }
    }
    const auto isInnerList = [](const Node& node) {
        return node.field == "elts" && node.isAny({"List", "Dict"});
    };
    if ((list->is("BinOp") && anyIn(*list, isInnerList)) ||
        list->child("elt").isAny({"List", "Dict", "ListComp"}))
        return Fix::declined("its values cannot be hashed");
    if (list->is("List")) {
        patch.replace(list, "set()");
    } else if (list->is("ListComp")) {
        patch.add(*list.module, {list->begin, list->begin + 1, "{"});
        patch.add(*list.module, {list->end - 1, list->end, "}"});
    } else if (callsBuiltin(list, {"list"})) {
        patch.replace(list.child("func"), "set");
    } else {
        patch.add(*list.module, {list->begin, list->begin, "set("});
        patch.add(*list.module, {list->end, list->end, ")"});
    }
    return patch;
}

/// The most rows of the table that the list was taken from.
std::optional<Count> lengthOf(const Subject& stage, const Code& list) {
    const Step step = stage.source.stepOf(list);
    std::optional<Count> length;
    for (const Site& site : stage.facts.sites) {
        if (site.path.front() == step && site.method == methodOf(*list))
            length = std::max(length.value_or(0), site.mostRows);
    }
    return length;
}

std::optional<Sighting> atLine(const Subject& stage, const LinePath& path, double seconds) {
    constexpr Count shortestList = 30;
    for (const Code& test : stage.source.allAt(path.front(), search)) {
        const CallChain chain = stage.source.chainOf(path, test);
        auto [list, level] = chain.originOf(*search.match(test)["values"]);
        if (list->is("Attribute")) list = stage.program.onlyStoreOf(list).parent().child("value");
        if (!list || !givesList(list)) continue;
        const std::optional<Count> length = lengthOf(stage, list);
        // Samples tell lines apart, but not the parts of one.
        const auto isOtherWork = [&](const Node& node) {
            return node.is("Call") && node.line == test->line && !node.contains(*test);
        };
        if (length ? *length < shortestList : anyIn(*test->parent, isOtherWork)) continue;
        const Step made = stage.source.stepOf(list);
        Sighting sighting{.path = path,
                          .work = {{{path, ""}, seconds}},
                          .restsOnSourceAlone = true,
                          .spent = seconds,
                          .saving = savedBy(10, seconds)};
        sighting.evidence = fmt::format(
            "The line's own code took {}, by samples. It searches the list that is made at {}{}.",
            formatSeconds(seconds), made.site(), length ? ", from " + counted(*length, "row") : "");
        if (made != path.front()) sighting.cause = made;
        sighting.words = {{"values", list.text()}, {"value", search.match(test)["value"].text()}};
        sighting.fix = patchFor(stage, list);
        return sighting;
    }
    return {};
}

std::vector<Sighting> find(const Subject& stage) {
    std::map<LinePath, double> ownSeconds = stage.facts.workInCallbacks;
    for (const auto& [path, all] : stage.facts.work) {
        for (const Work& work : all) ownSeconds[path] += work.what.empty() ? work.elapsed : 0;
    }
    constexpr double fewestSeconds = 0.02;  // two samples
    std::vector<Sighting> sightings;
    for (const auto& [path, seconds] : ownSeconds) {
        std::optional<Sighting> sighting =
            seconds < fewestSeconds ? std::nullopt : atLine(stage, path, seconds);
        if (!sighting) continue;
        for (const char* method : {"select_where", "apply", "map"}) {
            const Site* caller =
                stage.facts.workInCallbacks.contains(path) ? stage.facts.find(path, method) : nullptr;
            if (!caller) continue;
            sighting->sites = {caller};
            sighting->work.clear();
            sighting->spent = caller->elapsed;
            sighting->saving = std::min(*sighting->saving, caller->elapsed);
        }
        sightings.push_back(std::move(*sighting));
    }
    return sightings;
}

}  // namespace

extern const Rule listMembership = {
    .name = "list-membership",
    .habit = "A long list is searched again and again",
    .cheaper = "values = set({values})  # once\n{value} in values",
    .equalWhen = "The values can be hashed, and the set is kept up to date if the list changes.",
    .inStage = find};

}  // namespace stagescope::advice
