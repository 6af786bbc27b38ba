#include <algorithm>

#include "model/advice/passes/passes.h"

namespace stagescope::advice {
namespace {

bool storesLiteral(const Node* binding) {
    return &assignedName(*binding->parent) == binding && isLiteral(binding->parent->child("value"));
}

bool hasAncestor(const Node& node, const Node& scope, bool (*wanted)(const Node&)) {
    const Node* outer = node.parent;
    while (outer != &scope && !wanted(*outer)) outer = outer->parent;
    return outer != &scope;
}

/// `x = None` may be there to close or free what x held.
bool mayReleaseSomething(const Variable& variable, const Node& store) {
    const bool repeats = hasAncestor(store, *variable.scope, isLoop);
    return std::any_of(variable.bindings.begin(), variable.bindings.end(), [&](const Node* other) {
        return !storesLiteral(other) && (repeats || other->begin < store.begin);
    });
}

bool isOverwrittenUnread(const Variable& variable, const Node& store) {
    const auto catches = [](const Node& node) { return node.isAny({"Try", "TryStar", "With", "AsyncWith"}); };
    if (variable.captured || hasAncestor(store, *variable.scope, catches)) return false;
    for (const Node* later = &nextStatement(store); *later; later = &nextStatement(*later)) {
        const bool read = std::any_of(variable.loads.begin(), variable.loads.end(),
                                      [&](const Node* load) { return later->contains(*load); });
        if (read || anyIn(*later, [](const Node& node) { return node.isAny({"Break", "Continue"}); }))
            return false;
        if (assignedName(*later)["id"] == variable.name) return true;
    }
    return false;
}

}  // namespace

std::vector<Change> removeDeadStores(const Project& /*project*/, const Module& module, const Wanted& wanted) {
    const Layout layout(module);
    std::vector<Change> changes;
    for (const Node& store : module.syntax->nodes) {
        const Node& name = assignedName(store);
        if (!name || !storesLiteral(&name) || !wanted(name)) continue;
        const Variable& variable = module.scopes.of(name);
        if (!isPlainLocal(module, variable) || !layout.standsAlone(store) ||
            module.syntax->comments.contains(store.line) || mayReleaseSomething(variable, store) ||
            !(variable.loads.empty() || isOverwrittenUnread(variable, store))) {
            continue;
        }
        // Neighbours are removed in separate rounds, as their edits touch; so a block is never left empty.
        const bool blankAfter =
            nextStatement(store) && layout.beginOf(nextStatement(store)) != layout.endOf(store);
        Change change = {layout.removing(store)};
        if (blankAfter)
            change.push_back(
                {layout.beginOf(nextStatement(store)), layout.beginOf(nextStatement(store)), ""});
        changes.push_back(std::move(change));
    }
    return changes;
}

}  // namespace stagescope::advice
