#include "model/advice/code/ownership.h"

#include <algorithm>

namespace stagescope::advice {
namespace {

bool callsBuiltin(const Module& module, const Node& node, std::initializer_list<std::string_view> names) {
    const Node& callee = node.child("func");
    return module.scopes.isBuiltin(callee) &&
           std::find(names.begin(), names.end(), callee["id"]) != names.end();
}

bool isNumber(const Module& module, const Node& value) {
    return (value.is("Constant") && !isText(value)) ||
           callsBuiltin(module, value, {"len", "int", "float", "abs", "round"});
}

bool isNewObject(const Module& module, const Node& value) {
    return isNumber(module, value) ||
           value.isAny({"Constant", "JoinedStr", "BinOp", "List", "ListComp", "Dict", "Set"});
}

/// Whether every item of the container was made for it.
bool holdsOnlyNewObjects(const Module& module, const Variable& container) {
    const Node& start = container.onlyValue();
    const auto isNew = [&](const Node* item) {
        return item->field == "func" || item->field == "generators" || item->field == "key" ||
               (item->field == "keys" && !item->is("None")) ||
               (start.is("Call") ? module.scopes.isBuiltin(*item) : isNewObject(module, *item));
    };
    const auto addsNothingOld = [&](const Node* use) {
        const Node& call = callOn(*use);
        if (call && changesContainer(methodOf(call)))
            return methodOf(call) != "extend" && methodOf(call) != "update" &&
                   isNewObject(module, *call.children.back());
        const Node& item = *use->parent;
        if (!item.is("Subscript") || item["ctx"] != "Store") return use->field != "target";
        return item.parent->is("AugAssign") ||
               (item.parent->is("Assign") && item.parent->children.size() == 2 &&
                !item.child("slice").is("Slice") && isNewObject(module, item.parent->child("value")));
    };
    return std::all_of(start.children.begin(), start.children.end(), isNew) &&
           std::all_of(container.loads.begin(), container.loads.end(), addsNothingOld);
}

}  // namespace

bool growsTable(std::string_view method) {
    return method == "append" || method == "record_append" || method == "extend";
}

bool changesContainer(std::string_view method) {
    static const std::set<std::string_view> methods = {"append",     "extend", "add",  "update",
                                                       "setdefault", "insert", "pop",  "remove",
                                                       "discard",    "clear",  "sort", "reverse"};
    return methods.contains(method);
}

Ownership::Kind Ownership::ofValue(const Module& module, const Node& value) const {
    const std::string outside = project_.meaningOf(module, value.child("func")).outside;
    if (value.isAny({"List", "Dict", "Set", "ListComp", "DictComp", "SetComp"}) ||
        callsBuiltin(module, value, {"dict", "list", "set", "sorted"}) || outside == "collections.Counter" ||
        outside == "collections.defaultdict" ||
        (methodOf(value) == "split" && !project_.definesMethod("split")))
        return Kind::Container;
    const Node& rows = argumentOf(value, 0, "lol");
    const bool sharesNothing = (!rows || rows.isAny({"List", "ListComp"})) && !argumentOf(value, 1, "hd") &&
                               !argumentOf(value, 2, "kd");
    return outside == "daffodil.daf.Daf" && sharesNothing && !hasUnpackedArguments(value) ? Kind::Table
                                                                                          : Kind::None;
}

/// What is made in the region, or in a function that it calls, is.
bool Ownership::isNewerThanTables(const Variable& variable) const {
    return region_.empty() || !variable.scope->contains(*region_.front()) ||
           std::any_of(region_.begin(), region_.end(),
                       [&](const Node* statement) { return variable.isBoundIn(*statement); });
}

bool Ownership::comesAfterRegion(const Variable& variable, const Node& use) const {
    std::size_t horizon = region_.back()->end;
    for (const Node* outer = region_.back(); outer != variable.scope; outer = outer->parent) {
        if (isLoop(*outer)) horizon = outer->end;
    }
    return use.begin >= horizon && &scopeOf(statementOf(use)) == variable.scope;
}

Ownership::Kind Ownership::ofName(const Module& module, const Node& name) const {
    if (!name.is("Name")) return Kind::None;
    const Variable& variable = module.scopes.of(name);
    const Kind kind = ofValue(module, variable.onlyValue());
    if (kind == Kind::None || variable.scope != &scopeOf(statementOf(name))) return Kind::None;
    const auto keepsItOut = [&](const Node* use) {
        const std::string& method = methodOf(callOn(*use));
        if (comesAfterRegion(variable, *use)) return true;
        if (kind == Kind::Container && (!method.empty() || use->field == "target" ||
                                        (use->parent->is("Subscript") && use->field == "value")))
            return true;
        // A table's append() returns the table, and most of its other methods share its rows.
        if (growsTable(method)) return callOn(*use).parent->is("Expr");
        return method == "select_record" || method == "col" || use->field == "comparators" ||
               use->parent->child("func")["id"] == "len";
    };
    return isNewerThanTables(variable) ||
                   std::all_of(variable.loads.begin(), variable.loads.end(), keepsItOut)
               ? kind
               : Kind::None;
}

Ownership::Kind Ownership::of(const Module& module, const Node& expression) const {
    if (!expression.is("Subscript")) return ofName(module, expression);
    if (ofName(module, expression.child("value")) != Kind::Container) return Kind::None;
    const Variable& container = module.scopes.of(expression.child("value"));
    const auto keepsItemsIn = [&](const Node* use) {
        const Node& item = *use->parent;
        return use->field == "comparators" ||
               (!isNewerThanTables(container) && comesAfterRegion(container, *use)) ||
               (item.is("Subscript") && (item["ctx"] == "Store" || changesContainer(methodOf(callOn(item)))));
    };
    return holdsOnlyNewObjects(module, container) &&
                   std::all_of(container.loads.begin(), container.loads.end(), keepsItemsIn)
               ? Kind::Container
               : Kind::None;
}

bool Ownership::mayChangeInPlace(const Module& module, const Node& assignment) const {
    const Node& target = assignment.child("target");
    const Node& value = assignment.child("value");
    if ((assignment["op"] != "Mult" && isNumber(module, value)) || of(module, target) == Kind::Container)
        return false;
    if (target.is("Subscript") && target.child("value").is("Name")) {
        const Variable& container = module.scopes.of(target.child("value"));
        const auto isList = [](const Node& node) {
            return node.isAny({"List", "ListComp"}) || node["id"] == "list";
        };
        const bool holdsLists =
            anyIn(container.onlyValue(),
                  [&](const Node& node) {
                      return &node != &container.onlyValue() && node.field != "iter" && isList(node);
                  }) ||
            std::any_of(container.loads.begin(), container.loads.end(),
                        [&](const Node* use) { return isList(statementOf(*use).child("value")); });
        return holdsLists || !container.onlyValue() || !holdsOnlyNewObjects(module, container);
    }
    if (!target.is("Name")) return true;
    const auto& bindings = module.scopes.of(target).bindings;
    return !std::all_of(bindings.begin(), bindings.end(), [](const Node* binding) {
        return binding->parent->is("AugAssign") ||
               (assignedName(*binding->parent) &&
                binding->parent->child("value").isAny({"Constant", "JoinedStr"}));
    });
}

}  // namespace stagescope::advice
