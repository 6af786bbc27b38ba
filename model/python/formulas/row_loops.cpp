#include "model/python/formulas/row_loops.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/loops.h"
#include "model/python/formulas/cells.h"
#include "model/python/long_lines.h"
#include "model/python/pattern.h"

namespace stagescope::python {
namespace {

const Pattern overRows{"for $label, $row in $table.iterrows(): ..."};
const Pattern appending{"$holder.append($value)"};
const Pattern adding{"$holder += $value"};
const Pattern storing{"$holder.at[$label, $column] = $value", "$holder.loc[$label, $column] = $value"};

const Formula nothing{Formula::Kind::Fixed, "<nothing>"};

bool isNothing(const Formula& formula) {
    return formula.word == nothing.word;
}

/// A statement by which a turn hands on its value.
struct Output {
    enum class Kind { List, Total, Column };

    static std::optional<Output> of(const Code& statement, const Match& loop) {
        if (const Match match = appending.match(statement.child("value")); match && statement->is("Expr"))
            return Output{Kind::List, match};
        if (const Match match = storing.match(statement); match && isText(*match["column"]) &&
                                                          match["holder"].text() == loop["table"].text() &&
                                                          match["label"].text() == loop["label"].text())
            return Output{Kind::Column, match};
        const Match match = adding.match(statement);
        const auto isAfreshOrText = [&](const Node* binding) {
            return loop.whole->contains(*binding) ? !binding->parent->is("AugAssign")
                                                  : isText(binding->parent->child("value"));
        };
        if (!match || !match["holder"]->is("Name") ||
            std::ranges::any_of(match["holder"].variable().bindings, isAfreshOrText))
            return {};
        return Output{Kind::Total, match};
    }

    [[nodiscard]] std::string place() const {
        const std::string holder = match["holder"].text();
        return kind == Kind::Column ? fmt::format("{}[{}]", holder, match["column"].text()) : holder;
    }

    Kind kind;
    Match match;
};

/// The variables that the loop sets, and the one that gets its output.
std::set<const Variable*> localsOf(const Code& loop, const Output& output) {
    std::set<const Variable*> locals;
    for (const Node* node : output.match["holder"]->all()) {
        if (node->is("Name")) locals.insert(&loop.at(*node).variable());
    }
    const std::set<const Variable*> holders = locals;
    for (const Node* node : loop->all()) {
        if (!node->is("Name") || (*node)["ctx"] != "Store") continue;
        const Code name = loop.at(*node);
        const bool isTotal = output.kind == Output::Kind::Total && holders.contains(&name.variable());
        const auto isInLoop = [&](const Node* read) { return loop->contains(*read); };
        if (!isTotal && (holders.contains(&name.variable()) || name.variable().shared ||
                         !std::ranges::all_of(readsOf(name), isInLoop) || isReadIndirectly(name)))
            throw Untranslatable("the code goes on to use what the loop has set");
        locals.insert(&name.variable());
    }
    return locals;
}

/// The values of the turns that have any.
Printed valuesOf(const Formula& formula, Translation& translation) {
    CellPrinter printer = CellPrinter::ofRows(translation);
    if (!formula.has(isNothing)) return printer.column(formula);
    if (!formula.is(Formula::Kind::Choice)) throw Untranslatable(noFormForColumns);
    const bool skipsIfSo = isNothing(formula.parts[1]);
    const Formula& value = formula.parts[skipsIfSo ? 2 : 1];
    if (value.has(isNothing) || !isNothing(formula.parts[skipsIfSo ? 1 : 2]))
        throw Untranslatable(noFormForColumns);
    translation.need("each branch can be worked out for every row");
    const Printed test = printer.mask(formula.parts[0]);
    const std::string kept = skipsIfSo ? "~" + test.at(Printed::Rank::Atom) : test.text;
    return printer.column(value).then("[" + kept + "]");
}

std::string statementFor(const Output& output, const Printed& values, const Code& loop, const Code& table) {
    const auto spelled = [&](const std::string& code) {
        return replaced(code, Translation::receiver, table.text());
    };
    const std::string cells = spelled(values.text);
    if (output.kind == Output::Kind::Column)
        return assignmentBefore(loop, output.place(),
                                values.asArray.empty() ? cells : spelled(values.asArray));
    if (output.kind == Output::Kind::List)
        return fittedAt(loop, fmt::format("{}.extend({})", output.place(), cells));
    return assignmentBefore(loop, output.place(), fmt::format("sum({}, {})", cells, output.place()));
}

}  // namespace

std::optional<Fix> loopAsColumns(const Code& rows) try {
    const Code loop = rows.parent();
    const Match parts = overRows.match(loop);
    const std::map<int, std::string>& comments = rows.module->syntax->comments;
    if (!parts || loop->child("orelse") || !parts["row"]->is("Name") || !isReference(*parts["table"]) ||
        comments.lower_bound(loop->line) != comments.upper_bound(loop->endLine))
        return {};
    std::optional<Output> first;
    for (const Node* node : loop->all()) {
        if (!first && node->isAny({"Expr", "Assign", "AugAssign"})) first = Output::of(loop.at(*node), parts);
    }
    if (!first || !isReference(*first->match["holder"])) return {};
    const Output& output = *first;
    const bool isColumn = output.kind == Output::Kind::Column;
    const auto outputOf = [&](const Node& statement) -> const Node& {
        const std::optional<Output> other = Output::of(loop.at(statement), parts);
        return other && other->place() == output.place() ? *other->match["value"] : noNode();
    };
    const Formula oldCell =
        isColumn ? Formula{Formula::Kind::Given}.ofColumn(output.match["column"]) : nothing;
    Translation translation(rows);
    const Turn turn{loop, parts["row"], localsOf(loop, output), outputOf, isColumn, oldCell};
    const Printed values = valuesOf(formulaOf(turn, translation), translation);
    translation.need(
        "its values have one type, and the table's columns do not mix whole numbers with fractions");
    if (isColumn) translation.need("the column had that type, and no two rows have one label");
    Fix patch = translation.startPatch(values);
    patch.replace(loop, statementFor(output, values, loop, parts["table"]));
    patch.keepAfter(loop, output.place());
    patch.isTriedFirst = true;
    return patch;
} catch (const Untranslatable&) {
    return {};
}

}  // namespace stagescope::python
