#include "model/python/formulas/translation.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/python/effects/purity.h"
#include "model/python/flow/call_chain.h"
#include "model/python/long_lines.h"
#include "model/python/pattern.h"

namespace stagescope::python {
namespace {

/// Whether any expression can stand in its place without brackets.
bool isDelimited(const Node& node) {
    return node.parent->isAny(
               {"Assign", "AugAssign", "AnnAssign", "Return", "Expr", "keyword", "Dict", "List"}) ||
           node.field == "args" || node.field == "slice";
}

}  // namespace

bool Translation::sees(const Code& name) const {
    const Variable* meant = name.variable().bindings.empty() ? nullptr : &name.variable();
    for (const Node* scope = &scopeOf(*call_);; scope = &scopeOf(*scope)) {
        const Variable* found = module().scopes.find(*scope, (*name)["id"]);
        if (found && !found->bindings.empty()) return found == meant;
        if (scope->is("Module")) return !meant;
    }
}

std::string Translation::nameOf(const std::string& library) {
    std::string name = imports_.nameOfLibrary(call_, library, library == "numpy" ? "np" : "pd");
    if (name.empty()) throw Untranslatable(fmt::format("the module has no place to import {}", library));
    return name;
}

Code Translation::tableThatGetsIt() const {
    static const Pattern assignment{"$table[$_] = $_", "$table.loc[$_, $_] = $_"};
    return call_->field == "value" ? assignment.match(call_.parent())["table"] : Code();
}

Fix Translation::startPatch(const Printed& printed) const {
    constexpr std::size_t mostCharacters = 900;
    if (printed.text.size() > mostCharacters) throw Untranslatable(tooLongForColumns);
    if (isInFormattedString(*call_)) throw Untranslatable(awkwardLayout);
    std::string condition =
        "The table has rows, and each column has cells of one plain type, not categories.";
    if (!needs_.empty()) condition += " Besides that, " + joined({needs_.begin(), needs_.end()}, "; ") + ".";
    Fix patch = Fix::patch(condition, "A run does not note what cells hold.");
    patch.changes = imports_.changes;
    return patch;
}

Fix Translation::patch(const Printed& printed, NewNames& names, std::string_view wish) const {
    Fix patch = startPatch(printed);
    const Code table = call_.receiver();
    std::string spelled = table->begin == call_->begin ? table.text() : "(" + table.text() + ")";
    if (std::ranges::count(printed.text, *receiver) > 1 && !isReference(*table)) {
        const Code statement = call_.at(statementOf(*call_));
        if (statement->child("body") || !canComeBeforeItsStatement(call_))
            throw Untranslatable(awkwardLayout);
        const std::string value = table->line == table->endLine ? table.text() : "(" + table.text() + ")";
        spelled = names.nameFor(statement, wish, value);
        patch.addLineBefore(statement, spelled + " = " + value);
    }
    const std::string code = isDelimited(*call_) ? printed.text : printed.at(Printed::Rank::Atom);
    patch.replace(call_, fittedAt(call_, replaced(code, receiver, spelled)));
    const Code target = call_.parent().child("targets");
    const bool isColumn = tableThatGetsIt() && onlyWorksOutValue(target);
    isColumn ? patch.keepAfter(call_.parent(), target.text()) : patch.keep(call_);
    return patch;
}

}  // namespace stagescope::python
