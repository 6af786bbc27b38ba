#include "model/advice/rules/rule.h"
#include "model/python/effects/purity.h"
#include "model/python/formulas/cells.h"

namespace stagescope::advice {
namespace {

const Pattern applying{"$cells.apply($function)", "$cells.map($function)"};

Fix asColumns(const Subject& stage, const Code& call, const Code& function) {
    Translation translation(call);
    CellPrinter printer(translation, Translation::receiver, [](const Formula& formula) {
        return formula.is(Formula::Kind::Given) ? std::optional(Printed{Translation::receiver})
                                                : std::nullopt;
    });
    const Printed column = printer.column(formulaOf(stage.program, function, translation));
    if (column.asArray.empty()) return translation.patch(column, stage.names, "cells");
    const Code table = translation.tableThatGetsIt();
    const bool hasSameRows = table && table.text() == call.receiver().child("value").text();
    return translation.patch(hasSameRows
                                 ? Printed{column.asArray}
                                 : column.then(fmt::format(".rename({}.name)", Translation::receiver)),
                             stage.names, "cells");
}

Fix forDistinctValues(const Subject& stage, const Code& call, const Code& function) {
    const bool isLambda = function->is("Lambda");
    const Node& signature = function->child("args");
    if (isLambda ? signature.children.size() != 1 : !isReference(*function))
        throw Untranslatable(otherArguments);
    const Code body = isLambda ? function.child("body") : stage.program.functionNamedBy(function);
    if (body && showsEffects(body)) throw Untranslatable("the function may have effects");
    const std::string value = isLambda ? signature.child("args")["arg"] : localName(call, "value");
    const std::string result = isLambda ? body.text() : fmt::format("{}({})", function.text(), value);
    Translation translation(call);
    translation.need("its cells are texts, numbers or dates");
    translation.need("no code changes a list that the function gave");
    translation.need("the function gives the same for the same cell");
    return translation.patch(
        {fmt::format("{0}.map({{{1}: {2} for {1} in {0}.drop_duplicates()}})", Translation::receiver, value,
                     isLambda && body->isAny({"Tuple", "Lambda"}) ? "(" + result + ")" : result)},
        stage.names, "cells");
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    if (!site.is({"apply", "map"}) || !site.made || site.made->mostColumns != 1) return {};
    const Code call = stage.source.callOf(site);
    const Code function = applying.match(call)["function"];
    const auto isWide = [](const Tables* tables) { return tables->mostColumns > 1; };
    const bool isOfFrame = std::ranges::any_of(site.on, isWide) || site.made->mostRows != site.mostRows;
    const bool isFunction = function && (function->is("Lambda") || stage.program.functionNamedBy(function) ||
                                         site.method == "apply");
    if (isOfFrame || !isFunction || isText(*function)) return {};
    std::vector<Fix> forms;
    std::string reason;
    for (const auto form : {asColumns, forDistinctValues}) {
        try {
            forms.push_back(form(stage, call, function));
        } catch (const Untranslatable& failure) {
            reason = failure.what();
        }
    }
    if (forms.empty()) return stage.passOver(site.path, reason);
    Sighting sighting = Sighting::of({&site}, 2,
                                     fmt::format("It took {} to call a function for each of {}.",
                                                 formatSeconds(site.seconds), counted(site.rows, "cell")));
    sighting.addWorkOfLine(stage.facts, 2);
    sighting.takePatch(Fix::ofForms(forms), *call.module);
    return sighting;
}

}  // namespace

extern const Rule applyCells = {.name = "apply-cells",
                                .library = &libraries::pandas,
                                .habit = "A function is called for each cell of a column",
                                .cheaper = "{instead}",
                                .equalWhen = "The function only works out a value.",
                                .atSite = find};

}  // namespace stagescope::advice
