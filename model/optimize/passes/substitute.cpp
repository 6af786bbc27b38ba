#include <algorithm>

#include "model/optimize/passes/passes.h"

namespace stagescope::optimize {
namespace {

/// The value of the one assignment that reaches the read on every path; a node of no kind if there is none.
const Node& reachingValue(const Node& load, const Variable& variable) {
    const Node* statement = &statementOf(load);
    const Node* part = &load;
    while (part->parent != statement) part = part->parent;
    const bool readFirst =
        part->field == "value" || part->field == "iter" || (part->field == "test" && !statement->is("While"));
    if (!readFirst && variable.isBoundIn(*statement)) return noNode();

    for (;; statement = &statementOf(*statement->parent)) {
        const Nodes block = blockOf(*statement);
        for (auto earlier = std::find(block.rbegin(), block.rend(), statement) + 1; earlier != block.rend();
             ++earlier) {
            if (variable.isBoundIn(**earlier))
                return assignedName(**earlier)["id"] == variable.name ? (*earlier)->child("value") : noNode();
        }
        if (statement->parent == variable.scope) return noNode();
        // Only an `if` is sure to have run none of its other parts.
        const Node& outer = statementOf(*statement->parent);
        const bool boundElsewhere =
            std::any_of(variable.bindings.begin(), variable.bindings.end(), [&](const Node* binding) {
                return outer.contains(*binding) &&
                       (isLoop(outer) || std::none_of(block.begin(), block.end(),
                                                      [&](const Node* s) { return s->contains(*binding); }));
            });
        if (!outer.is("If") && boundElsewhere) return noNode();
    }
}

/// Whether a literal in that place means the same and draws no warning from the compiler.
bool canStandFor(const Module& module, const Node& value, const Node& load) {
    const Node& parent = *load.parent;
    for (const Node* outer = &load; outer != &statementOf(load); outer = outer->parent) {
        if (outer->isAny({"JoinedStr", "TemplateStr"}) || outer->field == "annotation" ||
            outer->field == "returns" || outer->field == "pattern")
            return false;
        // Python builds a set of constants in another order, and fills a literal format at other moments.
        if (outer->is("Set") || (outer->field == "left" && (*outer->parent)["op"] == "Mod" && isText(value)))
            return false;
    }
    if (load.field == "iter")
        return isLiteral(value) && !isScalarLiteral(value) && !isKeptRolled(module, parent);
    if (!isScalarLiteral(value)) return false;
    if (load.field == "slice") return parent.child("value").isAny({"Name", "Attribute", "Subscript", "Call"});
    if (load.field == "func" || parent.isAny({"Expr", "Starred", "Await", "Assert"})) return false;
    if (parent.is("Compare") && parent["ops"].find("Is") != std::string::npos)
        return value["type"] == "NoneType" || value["type"] == "bool";
    return parent.is("Attribute") ? isText(value) && parent["ctx"] == "Load" : !parent.is("Subscript");
}

std::string spelledFor(const Module& module, const Node& value) {
    const std::string text = module.text(value);
    return value.isAny({"UnaryOp", "Tuple"}) ? "(" + text + ")" : text;
}

Change substitutionsOf(const Module& module, const Variable& variable, const Wanted& wanted) {
    const bool neverChanged = std::all_of(
        variable.loads.begin(), variable.loads.end(),
        [&](const Node* load) { return (*load)["ctx"] == "Load" && onlyReadsList(module, *load); });
    Change change;
    for (const Node* load : variable.loads) {
        if ((*load)["ctx"] != "Load" || !variable.isReadAtOnce(*load)) continue;
        const Node& value = reachingValue(*load, variable);
        if (!value || !wanted(*load) || !wanted(assignedName(*value.parent)) ||
            (value.is("List") && !neverChanged) || !canStandFor(module, value, *load))
            continue;
        change.push_back(replacing(*load, spelledFor(module, value)));
    }
    if (isAnnotated(variable, "PostSubstituteDisabled") && change.size() != variable.loads.size())
        change.clear();
    return change;
}

}  // namespace

std::vector<Change> substituteConstants(const Module& module, const Wanted& wanted) {
    std::vector<Change> changes;
    for (const Node& function : module.syntax->nodes) {
        if (!function.isFunction()) continue;
        for (const Variable* variable : module.scopes.variablesOf(function)) {
            const auto isConstant = [](const Node* binding) {
                return isLiteral(binding->parent->child("value"));
            };
            if (std::none_of(variable->bindings.begin(), variable->bindings.end(), isConstant) ||
                !isPlainLocal(module, *variable))
                continue;
            if (Change change = substitutionsOf(module, *variable, wanted); !change.empty())
                changes.push_back(std::move(change));
        }
    }
    return changes;
}

}  // namespace stagescope::optimize
