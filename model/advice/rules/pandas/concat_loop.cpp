#include "model/advice/code/loops.h"
#include "model/advice/rules/rule.h"

namespace stagescope::advice {
namespace {

/// Of `whole = pd.concat([whole, part], ...)`, in a loop that has no other use for `whole`.
std::optional<Patch> patchFor(const Subject& stage, const Code& call) {
    const Code statement = call.parent();
    const Code whole = statement.child("targets");
    const Nodes items = call->child("args").children;
    const Nodes loops = loopsAround(*call);
    if (!statement->is("Assign") || statement->list("targets").size() != 1 || !isReference(*whole) ||
        loops.empty() || !call->child("args").isAny({"List", "Tuple"}) || items.size() != 2 ||
        call.at(*items[0]).text() != whole.text() || items[1]->is("Starred") ||
        call->list("args").size() != 1)
        return {};
    std::string options;
    for (const Node* named : call->list("keywords")) {
        const std::string& name = (*named)["arg"];
        if ((name != "ignore_index" && name != "axis" && name != "sort") ||
            !named->child("value").is("Constant"))
            return {};
        options += ", " + call.at(*named).text();
    }
    const auto isInTheWay = [&](const Node& node) {
        const bool isWhole =
            node.isAny({"Name", "Attribute", "Subscript"}) && call.at(node).text() == whole.text();
        // A method, or a function defined beside the loop, could read it too.
        const bool mayRead = whole->is("Attribute") && node.is("Call") && receiverOf(node)["id"] == "self";
        return (isWhole && &node != whole.node && &node != items[0]) || mayRead ||
               node.isAny({"Return", "Yield", "YieldFrom"});
    };
    const Node* loop = nullptr;
    for (const Node* outer : loops) {
        if (anyIn(*outer, isInTheWay) || !Layout(*call.module).standsAlone(*outer)) break;
        loop = outer;
    }
    if (!loop || whole->is("Subscript") ||
        (whole->is("Name") && (whole.variable().captured || whole.variable().shared)))
        return {};

    const std::string parts =
        stage.names.nameFor(call.at(*loop), wordFor(*whole, "table") + "_parts", whole.text());
    Patch patch{
        .equalWhen = "A column has the same type in all the parts, and no part is changed once it is added.",
        .check = "A run does not note the types of the parts."};
    patch.addLineBefore(call.at(*loop), fmt::format("{} = [{}]", parts, whole.text()));
    patch.replaceAround(statement, *items[1], parts + ".append(", ")");
    patch.addLineAfter(call.at(*loop),
                       fmt::format("{} = {}({}{})", whole.text(), call.child("func").text(), parts, options));
    return patch;
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    constexpr Count fewestCalls = 10;
    if (site.method != "concat" || site.calls < fewestCalls || !site.made ||
        std::ranges::count(site.took, site.made) == 0)
        return {};
    Sighting sighting =
        Sighting::of({&site}, 4,
                     fmt::format("{} of concat took {}. They were given their own earlier results, and so "
                                 "copied {} to make a table of {}.",
                                 counted(site.calls, "call"), formatSeconds(site.seconds),
                                 counted(site.made->rows, "row"), withThousands(site.made->mostRows)));
    if (const Code call = stage.program.callOf(site)) {
        if (call->parent->is("Assign")) sighting.words["table"] = call.parent().child("targets").text();
        // A part that is changed later would be copied too late.
        const auto changesLater = [&](const Tables* part) {
            return part != site.made && part->isOneInEachProcess() && part->rows > 0 &&
                   std::ranges::any_of(part->uses, [&](const Site* use) {
                       return use->method.ends_with("]=") && use->overlaps(site);
                   });
        };
        if (std::ranges::none_of(site.took, changesLater)) sighting.patch = patchFor(stage, call);
    }
    return sighting;
}

}  // namespace

extern const Rule concatLoop = {
    .name = "concat-loop",
    .library = &libraries::pandas,
    .habit = "A table is copied each time that it grows",
    .cheaper = "parts.append(part)  # in the loop\n{table} = pd.concat(parts)  # after it",
    .equalWhen =
        "The loop does not read the table that it builds, and a column has the same type in all the parts.",
    .atSite = find};

}  // namespace stagescope::advice
