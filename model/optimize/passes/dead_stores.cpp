#include <algorithm>

#include "model/optimize/passes/passes.h"
#include "model/python/effects/barriers.h"

namespace stagescope::optimize {
namespace {

bool storesLiteral(const Node* binding) {
    return &assignedName(*binding->parent) == binding && isLiteral(binding->parent->child("value"));
}

/// `x = None` may be there to close or free what x held.
bool mayReleaseSomething(const Variable& variable, const Node& store) {
    const bool repeats = !loopsAround(store).empty();
    return std::any_of(variable.bindings.begin(), variable.bindings.end(), [&](const Node* other) {
        return !storesLiteral(other) && (repeats || other->begin < store.begin);
    });
}

/// Whether the value could be, or hold, text with the name in it.
bool maySpell(const Module& module, const Node& value, const std::string& name,
              std::set<const Variable*>& followed) {
    const auto inAny = [&](const Nodes& parts) {
        return std::ranges::any_of(parts,
                                   [&](const Node* part) { return maySpell(module, *part, name, followed); });
    };
    if (value.is("Constant")) return value["value"].find(name) != std::string::npos;
    if (value.isAny({"Compare", "UnaryOp", "Lambda"}) || value["op"] == "BitAnd" || value["op"] == "BitOr")
        return false;
    if (value.isAny({"List", "Tuple", "BoolOp", "keyword"})) return inAny(value.children);
    if (!value.is("Name")) return true;
    const Variable& variable = module.scopes.of(value);
    if (!variable.scope->isFunction() || variable.shared) return true;
    return followed.insert(&variable).second &&
           std::ranges::any_of(variable.bindings, [&](const Node* binding) {
               return &assignedName(*binding->parent) != binding ||
                      maySpell(module, binding->parent->child("value"), name, followed);
           });
}

/// A library can read its caller's variables, as in frame.query("a > @limit"). It must be told their names in
/// text, so only a call whose every argument is known to be something else is sure not to.
bool mayReadFromFrame(const Module& module, const Node& node, const std::string& name) {
    const Node& callee = node.child("func");
    if (isText(node))
        return !node.parent->is("Expr") && node.field != "slice" &&
               node["value"].find("@" + name) != std::string::npos;
    if (!node.is("Call") || callsPureBuiltin(module, node) || module.scopes.callsBuiltin(node, {"print"}))
        return false;
    std::set<const Variable*> followed;
    return argumentCount(node) == 0 || std::ranges::any_of(node.children, [&](const Node* argument) {
               return argument != &callee && maySpell(module, *argument, name, followed);
           });
}

bool isNeverRead(const Module& module, const Variable& variable, const Node& store) {
    const bool repeats = !loopsAround(store).empty();
    const auto readsIt = [&](const Node& node) {
        return (repeats || node.begin > store.begin) && mayReadFromFrame(module, node, variable.name);
    };
    return variable.loads.empty() &&
           (isAnnotated(variable, "PostSubstituteDisabled") || !anyIn(*variable.scope, readsIt));
}

bool isOverwrittenUnread(const Module& module, const Variable& variable, const Node& store) {
    if (variable.captured || mayCatchErrorsOf(store)) return false;
    for (const Node* later = &nextStatement(store); *later; later = &nextStatement(*later)) {
        const bool read = std::any_of(variable.loads.begin(), variable.loads.end(),
                                      [&](const Node* load) { return later->contains(*load); });
        if (read || anyIn(*later, [&](const Node& node) {
                return node.isAny({"Break", "Continue"}) || mayReadFromFrame(module, node, variable.name);
            }))
            return false;
        if (assignedName(*later)["id"] == variable.name) return true;
    }
    return false;
}

}  // namespace

std::vector<Change> removeDeadStores(const Module& module, const Wanted& wanted) {
    const Layout layout(module);
    std::vector<Change> changes;
    for (const Node& store : module.syntax->nodes) {
        const Node& name = assignedName(store);
        if (!name || !storesLiteral(&name) || !wanted(name)) continue;
        const Variable& variable = module.scopes.of(name);
        if (!isPlainLocal(module, variable) || !layout.standsAlone(store) ||
            module.syntax->comments.contains(store.line) || mayReleaseSomething(variable, store) ||
            !(isNeverRead(module, variable, store) || isOverwrittenUnread(module, variable, store))) {
            continue;
        }
        // Neighbours are removed in separate rounds, so that a block is never left empty. `applied` sees to
        // that if their edits touch, which the empty edit ensures even across blank lines.
        Change change = {layout.removing(store)};
        if (const Node& next = nextStatement(store); next && layout.beginOf(next) != layout.endOf(store))
            change.push_back({layout.beginOf(next), layout.beginOf(next), ""});
        changes.push_back(std::move(change));
    }
    return changes;
}

}  // namespace stagescope::optimize
