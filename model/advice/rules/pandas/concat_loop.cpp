#include "model/advice/rules/rule.h"
#include "model/python/flow/loops.h"

namespace stagescope::advice {
namespace {

const Pattern growing{"$table = $concat([$table, $part], ...)", "$table = $concat(($table, $part), ...)"};

Fix patchFor(const Subject& stage, const Code& call) {
    const Code statement = call.parent();
    const Match match = growing.match(statement);
    const Nodes loops = loopsAround(*call);
    if (!match || loops.empty())
        return Fix::declined("the line does not add one part to the end of a table, in a loop");
    const Code whole = statement.child("targets");
    if (!isReference(*whole) || whole->is("Subscript") || call->list("args").size() != 1)
        return Fix::declined(awkwardLayout);
    std::string options;
    for (const Node* named : call->list("keywords")) {
        const std::string& name = (*named)["arg"];
        if ((name != "ignore_index" && name != "axis" && name != "sort") ||
            !named->child("value").is("Constant"))
            return Fix::declined("concat has an option that may act otherwise on all the parts at once");
        options += ", " + call.at(*named).text();
    }
    const auto isInTheWay = [&](const Node& node) {
        const bool isWhole =
            node.isAny({"Name", "Attribute", "Subscript"}) && call.at(node).text() == whole.text();
        // A method, or a function defined beside the loop, could read it too.
        const bool mayRead = whole->is("Attribute") && node.is("Call") && receiverOf(node)["id"] == "self";
        return (isWhole && &node != whole.node && &node != &call->child("args").child("elts")) || mayRead ||
               node.isAny({"Return", "Yield", "YieldFrom"});
    };
    const Node* loop = nullptr;
    for (const Node* outer : loops) {
        if (anyIn(*outer, isInTheWay) || !Layout(*call.module).standsAlone(*outer)) break;
        loop = outer;
    }
    if (!loop || (whole->is("Name") && (whole.variable().captured || whole.variable().shared)))
        return Fix::declined("the table may be read while it grows");

    const std::string parts =
        stage.names.nameFor(call.at(*loop), wordFor(*whole, "table") + "_parts", whole.text());
    Fix patch =
        Fix::patch("A column has the same type in all the parts, and no part is changed once it is added.",
                   "A run does not note the types of the parts.");
    patch.addLineBefore(call.at(*loop), fmt::format("{} = [{}]", parts, whole.text()));
    patch.replaceAround(statement, *match["part"], parts + ".append(", ")");
    patch.addLineAfter(call.at(*loop),
                       fmt::format("{} = {}({}{})", whole.text(), match["concat"].text(), parts, options));
    patch.keepAfter(call.at(*loop), whole.text());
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
    const Code call = stage.source.callOf(site);
    if (!call) return sighting.withoutPatch(notInSource);
    if (call->parent->is("Assign")) sighting.words["table"] = call.parent().child("targets").text();
    const auto changesLater = [&](const Tables* part) {
        return part != site.made && part->isOneInEachProcess() && part->rows > 0 &&
               std::ranges::any_of(part->uses, [&](const Site* use) {
                   return use->method.ends_with("]=") && use->overlaps(site);
               });
    };
    sighting.fix = std::ranges::any_of(site.took, changesLater)
                       ? Fix::declined("a part is changed after it was added")
                       : patchFor(stage, call);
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
