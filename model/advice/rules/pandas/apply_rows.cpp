#include "model/advice/rules/pandas/rows.h"
#include "model/python/effects/purity.h"
#include "model/python/flow/bindings.h"
#include "model/python/formulas/cells.h"
#include "model/python/imports.h"
#include "model/python/long_lines.h"

namespace stagescope::advice {
namespace {

using Wrapping = std::pair<std::string, std::string>;  // of the lambda's body

/// Names each cell that the lambda reads, and loops over those columns alone.
std::optional<Wrapping> overColumns(Fix& patch, const Code& lambda, const Code& table,
                                    const RowReads& reads) {
    constexpr std::size_t mostColumns = 5;
    std::vector<Code> cells = reads.items;
    cells.insert(cells.end(), reads.attributes.begin(), reads.attributes.end());
    std::ranges::sort(cells, {}, [](const Code& cell) { return cell->begin; });
    std::vector<std::string> columns, names, lists;
    Fix renaming;
    for (const Code& cell : cells) {
        const Node& named = cell->is("Subscript") ? cell->child("slice") : *cell;
        if (!lambda->contains(*cell) || (cell->is("Subscript") && !isText(named)) ||
            isInFormattedString(*cell))
            return {};
        const std::string& column = named[cell->is("Subscript") ? Attribute("value") : Attribute("attr")];
        const std::size_t place = std::ranges::find(columns, column) - columns.begin();
        if (place == columns.size()) {
            columns.push_back(column);
            names.push_back(localName(lambda, wordFor(named, "cell")));
            lists.push_back(fmt::format("{}[{}]", table.text(), literal(*table.module, column)));
        }
        renaming.replace(cell, names[place]);
    }
    if (!reads.gets.empty() || names.empty() || names.size() > mostColumns ||
        std::set(names.begin(), names.end()).size() < names.size())
        return {};
    patch.changes = renaming.changes;
    return Wrapping("[", fmt::format(" for {} in {}]", joined(names, ", "),
                                     lists.size() > 1 ? "zip(" + joined(lists, ", ") + ")" : lists.front()));
}

/// Whether the result becomes a column of the same table, for which a list will do.
bool becomesColumn(const Code& call, const Code& table) {
    static const Pattern assignment{"$table[$column] = $_"};
    const Match match = assignment.match(call.parent());
    return match && match["table"].text() == table.text() && isText(*match["column"]);
}

/// None if the function has a step that whole columns lack.
std::optional<Fix> asColumns(const Subject& stage, const Site& site, const Code& call) try {
    if (argumentCount(*call) != 2) return {};
    Translation translation(call);
    const Formula formula = formulaOf(stage.program, call.at(argumentOf(*call, 0, "func")), translation);
    Printed column = CellPrinter::ofRows(translation).column(formula);
    // In a row of numbers alone, one fraction makes fractions of all.
    const bool mayGiveWholeNumbers = !cellsKeepTheirTypes(site) && !column.isTruth &&
                                     column.asArray.empty() && !formula.is(Formula::Kind::Operator, "/");
    if (mayGiveWholeNumbers) translation.need("its columns do not mix whole numbers with fractions");
    const Code table = translation.tableThatGetsIt();
    if (table && table.text() == call.receiver().text() && !column.asArray.empty()) column = {column.asArray};
    if (!table && column.asArray.empty()) column = column.then(".rename(None)");
    Fix patch = translation.patch(column, stage.names, "rows");
    patch.isTriedFirst = mayGiveWholeNumbers;
    return patch;
} catch (const Untranslatable&) {
    return {};
}

/// For a function that takes far longer than its row takes to make.
std::optional<Fix> forDistinctRows(const Subject& stage, const Site& site, const Code& call,
                                   const Code& function) {
    constexpr double leastSecondsPerRow = 40e-6;
    const Code table = call.receiver();
    const Code statement = call.at(statementOf(*call));
    const Code row = function.child("args").child("args");
    const auto reads = row ? readsOfRow(stage.program, row) : std::nullopt;
    const std::set<std::string> names = reads ? columnsIn(stage.program, *reads) : std::set<std::string>();
    if (site.seconds < leastSecondsPerRow * static_cast<double>(site.rows) || names.empty() ||
        showsEffects(function) || !isReference(*table) || methodOf(*valueOf(table)) == "drop_duplicates" ||
        !becomesColumn(call, table) || !Layout(*call.module).standsAlone(*statement) ||
        names.contains("result"))
        return {};
    const std::string columns = fmt::format("{}[{}]", table.text(), literals(*call.module, names));
    const std::string keys = stage.names.nameFor(statement, "arguments", columns);
    const std::string distinct = stage.names.nameFor(statement, "distinct", columns);
    const std::string result = literal(*call.module, "result");
    Fix patch = Fix::patch(
        "The function gives the same for the same cells, which can be hashed. Its columns do not mix "
        "whole numbers with fractions, unless one holds text.",
        "The function neither prints nor sets anything outside itself.");
    patch.addLineBefore(statement, assignmentBefore(statement, keys, columns));
    patch.addLineBefore(statement, fmt::format("{} = {}.drop_duplicates(ignore_index=True)", distinct, keys));
    patch.addLineBefore(statement, fmt::format("{0}[{1}] = {0}{2}", distinct, result,
                                               call.text().substr(table->end - call->begin)));
    patch.replace(call, fittedAt(call, fmt::format("{}.merge({}, how={})[{}].array", keys, distinct,
                                                   literal(*call.module, "left"), result)));
    patch.keepAfter(statement, statement.child("targets").text());
    patch.isTriedFirst = true;
    return patch;
}

Fix patchFor(const Subject& stage, const Site& site, const Code& call, const Code& function) {
    const Code table = call.receiver();
    const Code row = function.child("args").child("args");
    const auto reads = row ? readsOfRow(stage.program, row) : std::nullopt;
    // A function that gives a Series makes a column of each of its cells.
    const bool givesOneColumn = site.made && site.made->mostColumns == 1;
    const auto isWalrus = [](const Node& node) { return node.is("NamedExpr"); };
    if (!reads) return Fix::declined("the function does more with its row than read single cells");
    if (!givesOneColumn) return Fix::declined("the function gives several columns");
    if (!isReference(*table) || isInFormattedString(*call) || anyIn(*call, isWalrus) ||
        !call->child("args") || function->child("args").child("defaults") || scopeOf(*call).is("ClassDef"))
        return Fix::declined(awkwardLayout);
    const std::string pandas = nameOfImport(*call.module, "pandas");
    const bool isColumn = becomesColumn(call, table);
    if (!isColumn && pandas.empty()) return Fix::declined("the module does not import pandas");
    const bool isLambda = function->is("Lambda");
    std::vector<Fix> forms;
    const auto addForm = [&](Fix patch, Wrapping list) {
        if (isColumn) {
            patch.keepAfter(call.parent(), call.parent().child("targets").text());
        } else {
            patch.keep(call);
            list = Wrapping(pandas + ".Series(" + list.first,
                            fmt::format("{}, index={}.index)", list.second, table.text()));
        }
        patch.replaceAround(call, isLambda ? function->child("body") : call->child("args"), list.first,
                            list.second);
        forms.push_back(std::move(patch));
    };
    if (Fix patch = patchOfRows(site); isLambda && cellsKeepTheirTypes(site)) {
        if (const auto list = overColumns(patch, function, table, *reads)) addForm(patch, *list);
    }
    const std::string name = isLambda ? (*row)["arg"] : localName(call, "row");
    const auto addLoop = [&](const Fix& patch, const std::string& rows) {
        addForm(patch, {"[", fmt::format("{} for {} in {}]", isLambda ? "" : "(" + name + ")", name, rows)});
    };
    for (const CheapRows& dicts : rowsAsDicts(stage, site, table, *reads)) addLoop(dicts.patch, dicts.code);
    if (cellsKeepTheirTypes(site) && reads->items.empty() && reads->gets.empty())
        addLoop(patchOfRows(site), table.text() + ".itertuples(index=False)");
    return forms.empty() ? Fix::declined("no cheaper row would have the same cells") : Fix::ofForms(forms);
}

std::optional<Sighting> find(const Subject& stage, const Site& site) {
    if (site.method != "apply") return {};
    const Code call = stage.source.onlyAt(site.path.front(), applyOnRows);
    if (!call) return {};
    // The function's own work stays, and is no part of the site's elapsed time.
    Sighting sighting =
        Sighting::of({&site}, 6,
                     fmt::format("It took {} to call a function with a Series for each of {}.",
                                 formatSeconds(site.seconds), counted(site.rows, "row")));
    if (site.secondsInCallbacks > site.elapsed)
        sighting.evidence += fmt::format(" About {} of that is the function's own work, which stays.",
                                         formatSeconds(std::min(site.secondsInCallbacks, site.seconds)));
    sighting.words["table"] = call.receiver().text();
    const Code function = rowFunctionOf(stage.program, call);
    if (function && function->is("FunctionDef")) sighting.words["function"] = (*function)["name"];
    sighting.fix =
        function ? patchFor(stage, site, call, function)
                 : Fix::declined("the function cannot be told in the source, or is given more arguments");
    std::vector<Fix> forms = sighting.fix.isPatch() ? sighting.fix.forms() : std::vector<Fix>();
    if (const std::optional<Fix> columns = asColumns(stage, site, call)) {
        forms.insert(columns->isTriedFirst ? forms.end() : forms.begin(), *columns);
    } else if (const auto distinct = function ? forDistinctRows(stage, site, call, function) : std::nullopt) {
        forms.push_back(*distinct);
    }
    if (!forms.empty()) sighting.fix = Fix::ofForms(forms);
    return sighting;
}

}  // namespace

extern const Rule applyRows = {
    .name = "apply-rows",
    .library = &libraries::pandas,
    .habit = "apply(axis=1) makes a Series for each row",
    .cheaper =
        "[{function}(row) for row in {table}.to_dict('records')]  # or, faster still, operators on whole "
        "columns",
    .equalWhen =
        "The function only reads single cells by name and gives one value. It does not rely on pandas making "
        "1 into 1.0 in a row that has only numbers.",
    .atSite = find};

}  // namespace stagescope::advice
