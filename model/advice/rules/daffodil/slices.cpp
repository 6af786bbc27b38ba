#include "model/advice/rules/daffodil/slices.h"

namespace stagescope::advice {
namespace {

/// A whole number, or the variable of a loop over `range`.
bool isPosition(const CallChain& chain, const Node& index) {
    const Code origin = chain.originOf(index).first;
    if (origin->is("BinOp"))
        return std::ranges::all_of(origin->children,
                                   [&](const Node* side) {
                                       return (*side)["type"] == "int" ||
                                              (origin.node == &index && isPosition(chain, *side));
                                   }) &&
               (*origin)["op"] != "Div";
    if (!origin->is("Name")) return (*origin)["type"] == "int";
    return std::ranges::all_of(
               origin.variable().bindings,
               [&](const Node* binding) {
                   const Node& loop =
                       binding->parent->is("Tuple") ? *binding->parent->parent : *binding->parent;
                   const Code items = origin.at(loop.child("iter"));
                   return callsBuiltin(items, {"range"}) ||
                          (callsBuiltin(items, {"enumerate"}) && &binding->parent->child("elts") == binding);
               }) &&
           !origin.variable().bindings.empty();
}

}  // namespace

Sighting withUnwrapping(const Subject& stage, const Site& site, double gain, std::string_view part) {
    std::vector<const Site*> sites{&site};
    for (const auto& [method, calls] : site.made->ops) {
        if (const Site* unwrapping = stage.facts.find(site.path, method)) sites.push_back(unwrapping);
    }
    return Sighting::of(
        sites, gain,
        fmt::format("It took {} to make and unwrap {} of one {}.", formatSeconds(secondsOf(sites)),
                    counted(site.made->tables, "table"), part));
}

void addPatchByPosition(Sighting& sighting, const Subject& stage, const Pattern& unwrapping,
                        const std::function<Wrapping(const Match&, const CallChain&)>& around) {
    Fix patch = Fix::patch("The row is named by its position, and not by its key.",
                           "In the source it is a number, or the count of a loop.");
    std::string reason = notInSource;
    const std::vector<Code> calls = stage.source.allAt(sighting.path.front(), unwrapping);
    for (const Code& call : calls) {
        const Match match = unwrapping.match(call);
        const CallChain chain = stage.source.chainOf(sighting.path, call);
        const Wrapping text = around(match, chain);
        sighting.takeWordsOf(match);
        const auto holds = [&](const Code& other) {
            return other != call && call->contains(*other) && !match["i"]->contains(*other);
        };
        if (!isPosition(chain, *match["i"])) {
            reason = "the row may be named by its key";
        } else if (argumentCount(*call) > 0) {
            reason = otherArguments;
        } else if (!text) {
            reason = "the cheaper call may not pick the same cells";
        } else if (!isReference(*match["table"]) || match["table"]->begin != call->begin ||
                   isInFormattedString(*call) || std::ranges::any_of(calls, holds)) {
            reason = awkwardLayout;
        } else {
            patch.replaceAround(call, *match["i"], match["table"].text() + text->first, text->second);
            patch.keep(call);
        }
    }
    sighting.fix = patch.changes.empty() ? Fix::declined(reason) : patch;
}

}  // namespace stagescope::advice
