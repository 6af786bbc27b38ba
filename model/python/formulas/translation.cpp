#include "model/python/formulas/translation.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/python/effects/purity.h"
#include "model/python/flow/call_chain.h"
#include "model/python/imports.h"
#include "model/python/long_lines.h"
#include "model/python/names.h"
#include "model/python/pattern.h"

namespace stagescope::python {
namespace {

constexpr const char* layoutInTheWay = "the code is laid out in a way that the patch does not handle";

/// Whether any expression can stand in its place without brackets.
bool isDelimited(const Node& node) {
    return node.parent->isAny(
               {"Assign", "AugAssign", "AnnAssign", "Return", "Expr", "keyword", "Dict", "List"}) ||
           node.field == "args" || node.field == "slice";
}

/// The last of the imports that stand together at the top.
const Node& lastOpeningImport(const Module& module) {
    const Node* last = &noNode();
    for (const Node* statement : module.syntax->module().children) {
        if (statement->isAny({"Import", "ImportFrom"})) {
            last = statement;
        } else if (*last) {
            break;
        }
    }
    return *last;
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
    if (std::string name = nameOfImport(module(), library); !name.empty()) return name;
    const std::string usual = library == "numpy" ? "np" : "pd";
    const Node& last = lastOpeningImport(module());
    if (!last || last.begin > call_->begin || !Layout(module()).standsAlone(last) ||
        namesIn(module().syntax->module()).contains(usual))
        throw Untranslatable(fmt::format("the module has no place to import {}", library));
    return missingImports_[library] = usual;
}

Code Translation::tableThatGetsIt() const {
    static const Pattern assignment{"$table[$_] = $_", "$table.loc[$_, $_] = $_"};
    return call_->field == "value" ? assignment.match(call_.parent())["table"] : Code();
}

Fix Translation::patch(const Printed& printed, NewNames& names, std::string_view wish) const {
    constexpr std::size_t mostCharacters = 900;
    if (printed.text.size() > mostCharacters) throw Untranslatable(tooLongForColumns);
    if (isInFormattedString(*call_)) throw Untranslatable(layoutInTheWay);
    std::string condition =
        "The table has rows, and each column has cells of one plain type, not categories.";
    if (!needs_.empty()) condition += " Besides that, " + joined({needs_.begin(), needs_.end()}, "; ") + ".";
    Fix patch = Fix::patch(condition, "A run does not note what cells hold.");
    for (const auto& [library, name] : missingImports_)
        patch.addLineAfter(call_.at(lastOpeningImport(module())),
                           fmt::format("import {} as {}", library, name));

    const Code table = call_.receiver();
    std::string spelled = table->begin == call_->begin ? table.text() : "(" + table.text() + ")";
    if (std::ranges::count(printed.text, *receiver) > 1 && !isReference(*table)) {
        const Code statement = call_.at(statementOf(*call_));
        const auto mayPassItOver = [&](const Node& node) {
            return node.isAny({"IfExp", "BoolOp"}) && node.contains(*call_);
        };
        if (&scopeOf(*statement) != &scopeOf(*call_) || statement->child("body") ||
            anyIn(*statement, mayPassItOver) || !Layout(module()).standsAlone(*statement))
            throw Untranslatable(layoutInTheWay);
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
