// The two rules for a table that is made only to be unwrapped: cell-access and row-slice.
#include "model/advice/code/uses.h"
#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

using Wrapping = std::optional<std::pair<std::string, std::string>>;

/// Of the site and those that unwrapped its tables, each of which held one `part`.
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

/// Such as `table[i].to_dict()`, with no arguments.
std::vector<Code> unwrappingsAt(const Subject& stage, const Site& site,
                                std::initializer_list<std::string_view> methods) {
    return stage.program.allAt(site.path.front(), [&](const Node& node) {
        const Node& slice = receiverOf(node);
        return std::ranges::count(methods, methodOf(node)) > 0 && argumentCount(node) == 0 &&
               slice.is("Subscript") && slice.begin == node.begin && isReference(slice.child("value")) &&
               !isInFormattedString(node);
    });
}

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

/// `around` gives the text before and after the row's position, or nothing if the call cannot be patched.
void addPatch(Sighting& sighting, const Subject& stage, const std::vector<Code>& calls,
              const std::function<Wrapping(const Code&, const CallChain&)>& around) {
    Patch patch{.equalWhen = "The row is named by its position, and not by its key.",
                .isBorneOut = true,
                .check = "In the source it is a number, or the count of a loop."};
    for (const Code& call : calls) {
        const Node& slice = receiverOf(*call).child("slice");
        const Node& index = slice.is("Tuple") ? slice.child("elts") : slice;
        const CallChain chain(stage.program, sighting.path, call);
        const auto text = around(call, chain);
        sighting.words = {{"table", call.receiver().child("value").text()}, {"i", call.at(index).text()}};
        const auto holds = [&](const Code& other) {
            return other != call && call->contains(*other) && !index.contains(*other);
        };
        if (!text || !isPosition(chain, index) || std::ranges::any_of(calls, holds)) continue;
        patch.replaceAround(call, index, sighting.words["table"] + text->first, text->second);
    }
    if (!patch.changes.empty()) sighting.patch = std::move(patch);
}

std::optional<Sighting> findCells(const Subject& stage, const Site& site) {
    if (site.method != "__getitem__" || !site.made || site.made->mostRows > 1 || site.made->mostColumns > 1 ||
        !site.made->areOnlyUsedBy({"to_value"}))
        return {};
    Sighting sighting = withUnwrapping(stage, site, 40, "cell");
    std::string column = "column";
    addPatch(sighting, stage, unwrappingsAt(stage, site, {"to_value"}),
             [&](const Code& call, const CallChain& chain) -> Wrapping {
                 const Node& slice = receiverOf(*call).child("slice");
                 if (!slice.is("Tuple") || slice.children.size() != 2) return {};
                 const Code named = call.at(*slice.children.back());
                 column = named.text();
                 const std::string table = call.receiver().child("value").text();
                 if ((*named)["type"] == "int") return std::pair(".irow_la(", fmt::format(")[{}]", column));
                 // In a helper, other callers may give a number.
                 const auto texts = textsOf(stage.program, named);
                 if (!texts || named->isAny({"List", "Tuple"}) || chain.originOf(*named).first->is("List"))
                     return {};
                 return std::pair(".irow_la(", fmt::format(")[{}.hd[{}]]", table, column));
             });
    sighting.words["column"] = column;
    return sighting;
}

std::optional<Sighting> findRows(const Subject& stage, const Site& site) {
    constexpr Count fewestSlices = 100;
    if (site.method != "__getitem__" || !site.made || site.made->mostRows != 1 || site.calls < fewestSlices ||
        !site.made->areOnlyUsedBy({"to_dict", "to_list"}))
        return {};
    const std::vector<Code> calls = unwrappingsAt(stage, site, {"to_dict", "to_list"});
    const auto picksColumns = [](const Code& call) {
        const Node& slice = receiverOf(*call).child("slice");
        return slice.is("Tuple") && call.at(*slice.children.back()).text() != ":";
    };
    const Tables* from = onlyTableOf(site);
    if (std::ranges::any_of(calls, picksColumns) ||
        (from && site.made->mostColumns < from->mostColumns && calls.empty()))
        return {};
    Sighting sighting = withUnwrapping(stage, site, 5, "row");
    addPatch(sighting, stage, calls, [&](const Code& call, const CallChain&) -> Wrapping {
        // Before 0.7.0, irow gives {} for a position that counts from the end.
        if (methodOf(*call) == "to_dict" && !stage.hasDaffodil("0.7.0")) return {};
        return std::pair(methodOf(*call) == "to_dict" ? ".irow(" : ".irow_la(", ")");
    });
    return sighting;
}

}  // namespace

extern const Rule cellAccess = {.name = "cell-access",
                                .library = &libraries::daffodil,
                                .habit = "A table is made to get at one cell",
                                .cheaper = "{table}.irow_la({i})[{table}.hd[{column}]]",
                                .equalWhen = "The row is named by its position, and the column by its name.",
                                .atSite = findCells};

extern const Rule rowSlice = {
    .name = "row-slice",
    .library = &libraries::daffodil,
    .habit = "A table is made to get at one row",
    .cheaper = "{table}.irow({i})  # as a dict\n{table}.irow_la({i})  # as a list",
    .equalWhen = "The row is named by its position from the start, and not by its key.",
    .atSite = findRows};

}  // namespace stagescope::advice
