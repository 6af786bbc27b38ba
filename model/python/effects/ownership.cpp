#include "model/python/effects/ownership.h"

#include <algorithm>

#include "model/python/imports.h"

namespace stagescope::python {
namespace {

bool isImmutable(const Module& module, const Node& value) {
    return value.isAny({"Constant", "JoinedStr", "Tuple"}) ||
           module.scopes.callsBuiltin(value, {"len", "int", "float", "str"}) ||
           (value.is("UnaryOp") && value.child("operand").is("Constant"));
}

bool makesDict(const Module& module, const Node& value) {
    const std::string maker = importedName(module, value.child("func"));
    return value.isAny({"Dict", "DictComp"}) || module.scopes.callsBuiltin(value, {"dict"}) ||
           maker == "collections.Counter" || maker == "collections.defaultdict";
}

bool makesNew(const Module& module, const Node& value) {
    const bool isEmptyTable =
        namesDaf(module, value.child("func")) && !argumentOf(value, 0, "lol") && !hasUnpackedArguments(value);
    return isImmutable(module, value) || makesDict(module, value) || isEmptyTable ||
           value.isAny({"List", "Set", "ListComp", "SetComp"}) ||
           module.scopes.callsBuiltin(value, {"list", "set", "sorted"});
}

/// Whether every plain assignment gives the variable such a value. Updates in place keep what it has.
bool isAlways(const Module& module, const Variable& variable, bool (*holds)(const Module&, const Node&)) {
    return !variable.shared && !variable.bindings.empty() &&
           std::ranges::all_of(variable.bindings, [&](const Node* binding) {
               const Node& parent = *binding->parent;
               if (parent.is("AugAssign")) return true;
               if (&assignedName(parent) == binding) return holds(module, parent.child("value"));
               // As in: total, rows = 0, []
               const Node& statement = statementOf(*binding);
               const Node& values = statement.child("value");
               if (!parent.is("Tuple") || parent.parent != &statement ||
                   statement.list("targets").size() != 1 || !values.is("Tuple") ||
                   values.children.size() != parent.children.size() ||
                   anyIn(statement, [](const Node& one) { return one.is("Starred"); }))
                   return false;
               return holds(
                   module,
                   *values.children[std::ranges::find(parent.children, binding) - parent.children.begin()]);
           });
}

/// Uses that can come before the loop, or between two runs of it, while the variable has the same object.
Nodes usesAroundLoop(const Variable& variable, const Node& loop) {
    std::size_t horizon = loop.end;
    for (const Node* outer = &loop; outer != variable.scope; outer = outer->parent) {
        const auto renews = [&](const Node* statement) {
            return statement->is("Assign") && variable.isBoundIn(*statement);
        };
        if (&statementOf(*outer) == outer) {
            const Nodes block = blockOf(*outer);
            if (std::any_of(block.begin(), std::ranges::find(block, outer), renews)) break;
        }
        if (isLoop(*outer->parent)) horizon = outer->parent->end;
    }
    Nodes uses = variable.loads;
    std::erase_if(uses, [&](const Node* use) {
        return loop.contains(*use) || (use->begin >= horizon && variable.isReadAtOnce(*use));
    });
    return uses;
}

bool ownsVariable(const Module& module, const Node& name, const Node& loop) {
    if (!name.is("Name")) return false;
    const Variable& variable = module.scopes.of(name);
    if (variable.scope != &scopeOf(statementOf(loop)) || !isAlways(module, variable, makesNew)) return false;
    return std::ranges::all_of(usesAroundLoop(variable, loop), [&](const Node* use) {
        const std::string& method = methodOf(callOn(*use));
        const bool addsToIt =
            (method == "append" || method == "extend" || method == "add") && callOn(*use).parent->is("Expr");
        return addsToIt || use->field == "target" ||
               (use->parent->is("Subscript") && use->field == "value") ||
               module.scopes.callsBuiltin(*use->parent, {"len", "print", "sum"});
    });
}

/// An operator on plain data gives a new object, or one that cannot change.
bool isNewItem(const Module& module, const Node& value) {
    return value.is("BinOp") || makesNew(module, value);
}

bool startsWithNewItems(const Module& module, const Node& value) {
    const auto isNew = [&](const Node* item) { return isNewItem(module, *item); };
    if (value.is("Dict"))
        return !anyIn(value, [](const Node& key) { return key.is("NoneType"); }) &&
               std::ranges::all_of(value.list("values"), isNew);
    if (value.is("DictComp")) return isNew(&value.child("value"));
    return makesDict(module, value) &&
           (argumentCount(value) == 0 ||
            (argumentCount(value) == 1 && module.scopes.isBuiltin(value.child("args"))));
}

bool ownsItems(const Module& module, const Node& name, const Node& loop) {
    if (!ownsVariable(module, name, loop)) return false;
    const Variable& variable = module.scopes.of(name);
    const auto handsOutItem = [](const Node* use) {
        return use->parent->is("Subscript") && (*use->parent)["ctx"] == "Load";
    };
    if (!isAlways(module, variable, startsWithNewItems) ||
        std::ranges::any_of(usesAroundLoop(variable, loop), handsOutItem))
        return false;
    return std::ranges::all_of(variable.loads, [&](const Node* use) {
        if (methodOf(callOn(*use)) == "setdefault")
            return isNewItem(module, argumentOf(callOn(*use), 1, "default"));
        const Node& item = *use->parent;
        if (!item.is("Subscript") || item["ctx"] != "Store") return use->field != "target";
        const Node& statement = *item.parent;
        return statement.is("AugAssign") ||
               (statement.is("Assign") && statement.list("targets").size() == 1 &&
                isNewItem(module, statement.child("value")));
    });
}

}  // namespace

bool isOwn(const Module& module, const Node& expression, const Node& loop) {
    if (expression.is("Subscript")) return ownsItems(module, expression.child("value"), loop);
    if (methodOf(expression) == "setdefault") return ownsItems(module, receiverOf(expression), loop);
    return ownsVariable(module, expression, loop);
}

bool isOwnDict(const Module& module, const Node& expression, const Node& loop) {
    return ownsVariable(module, expression, loop) &&
           isAlways(module, module.scopes.of(expression), makesDict);
}

bool mayChangeOthersList(const Module& module, const Node& assignment, const Node& loop) {
    const Node& target = assignment.child("target");
    return !(target.is("Name") && isAlways(module, module.scopes.of(target), isImmutable)) &&
           !isOwn(module, target, loop);
}

}  // namespace stagescope::python
