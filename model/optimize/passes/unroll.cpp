#include <algorithm>
#include <ranges>

#include "model/optimize/passes/passes.h"
#include "model/python/effects/barriers.h"

namespace stagescope::optimize {
namespace {

constexpr std::size_t mostItems = 8;
constexpr std::size_t mostLines = 64;

bool leavesLoop(const Node& node, const Node& loop) {
    if (!node.isAny({"Break", "Continue"})) return false;
    const Node* inner = &node;
    while (!(isLoop(*inner->parent) && inner->field == "body")) inner = inner->parent;
    return inner->parent == &loop;
}

/// An item is evaluated later than it was, so it must be a literal or a variable that the loop leaves alone.
bool isFixed(const Module& module, const Node& item, const Node& loop) {
    if (isLiteral(item) && !item.is("List")) return true;
    if (!item.is("Name")) return false;
    const Variable& variable = module.scopes.of(item);
    return variable.scope == &scopeOf(loop) && !variable.shared && !variable.isBoundIn(loop) &&
           isBoundBefore(variable, loop);
}

std::string spelled(const Module& module, const Node& item) {
    const std::string text = module.text(item);
    return item.is("Tuple") ? "(" + text + ")" : text;
}

/// Other code can reach a module's variable, so none may run between its assignment and the loop, nor, if it
/// is a list, during the loop.
bool isConstantOfModule(const Module& module, const Variable& variable, const Node& loop) {
    const Node& value = variable.onlyValue();
    if (!variable.scope->is("Module") || !isLiteral(value) || loop.parent != variable.scope ||
        value.parent->parent != variable.scope || value.begin > loop.begin ||
        isAnnotated(variable, "SubstituteDisabled") || isAnnotated(variable, "PostSubstituteDisabled") ||
        module.scopes.isIntrospective(*variable.scope))
        return false;
    const auto runsOtherCode = [&](const Node& node) {
        const bool prints = module.scopes.callsBuiltin(node, {"print"});
        return node.isAny({"Import", "ImportFrom", "With"}) || node.field == "decorator_list" ||
               (node.is("Call") && !prints && !callsPureBuiltin(module, node));
    };
    for (const Node* between = value.parent; between != &loop; between = &nextStatement(*between)) {
        if (anyIn(*between, runsOtherCode)) return false;
    }
    return value.is("Tuple") ||
           (!anyIn(loop, runsOtherCode) && std::ranges::all_of(variable.loads, [&](const Node* use) {
               return onlyReadsList(module, *use);
           }));
}

/// For each turn of the loop, the text of each target's value. `targets` is 0 unless the loop unpacks its
/// items.
std::vector<std::vector<std::string>> turnsOf(const Module& module, const Node& loop, std::size_t targets) {
    const Node* items = &loop.child("iter");
    std::vector<std::vector<std::string>> turns;
    if (module.scopes.callsBuiltin(*items, {"range"}) && argumentCount(*items) == 1 && targets == 0) {
        const Node& count = items->child("args");
        const bool isOneDigit = count["type"] == "int" && count["value"].size() == 1;
        if (!isOneDigit) return {};
        for (int i = 0; i < std::stoi(count["value"]); ++i) turns.push_back({std::to_string(i)});
        return turns;
    }
    if (items->is("Name")) {
        const Variable& variable = module.scopes.of(*items);
        if (!isConstantOfModule(module, variable, loop)) return {};
        items = &variable.onlyValue();
    }
    for (const Node* item : items->isAny({"List", "Tuple"}) ? items->children : Nodes()) {
        if (targets > 0 && (!item->is("Tuple") || item->children.size() != targets)) return {};
        auto& values = turns.emplace_back();
        for (const Node* value : targets > 0 ? item->children : Nodes{item}) {
            if (!isFixed(module, *value, loop)) return {};
            values.push_back(spelled(module, *value));
        }
    }
    return turns;
}

/// Empty if the loop must stay.
Change unrolled(const Module& module, const Node& loop) {
    const Node& target = loop.child("target");
    const Nodes names = target.is("Tuple") ? target.children : Nodes{&target};
    const Nodes body = loop.list("body");
    const Nodes orelse = loop.list("orelse");
    if (!loop.is("For") || isKeptRolled(module, loop) || scopeOf(loop).is("ClassDef") || names.empty() ||
        !std::all_of(names.begin(), names.end(), [](const Node* name) { return name->is("Name"); })) {
        return {};
    }
    const auto turns = turnsOf(module, loop, target.is("Tuple") ? names.size() : 0);
    if (turns.empty() || turns.size() > mostItems ||
        turns.size() * (body.back()->endLine - loop.line) > mostLines)
        return {};
    const Layout layout(module);
    const auto& comments = module.syntax->comments;
    const bool itemsHaveComments =
        comments.upper_bound(loop.line) != comments.upper_bound(loop.child("iter").endLine);
    if (itemsHaveComments || !layout.standsAlone(loop) || !layout.isMovable(body) ||
        !layout.isMovable(orelse) || anyIn(loop, [&](const Node& node) {
            return leavesLoop(node, loop) || node.isAny({"Global", "Nonlocal"});
        })) {
        return {};
    }
    const std::string indent = layout.indentOf(loop);
    std::string text = comments.contains(loop.line) ? indent + comments.at(loop.line) + "\n" : "";
    for (const auto& values : turns) {
        for (std::size_t i = 0; i < names.size(); ++i)
            text += indent + (*names[i])["id"] + " = " + values[i] + "\n";
        text += layout.reindented(body, indent, &values == &turns.front());
    }
    if (!orelse.empty()) text += layout.reindented(orelse, indent);
    return {layout.replacingLines(loop, loop, text)};
}

}  // namespace

std::vector<Change> unrollLoops(const Module& module, const Wanted& wanted) {
    std::vector<Change> changes;
    // Inner loops first, so that the limit on size sees what an outer one has grown to.
    for (const Node& node : std::views::reverse(module.syntax->nodes)) {
        if (!node.is("For") || !wanted(node)) continue;
        if (Change change = unrolled(module, node); !change.empty()) changes.push_back(std::move(change));
    }
    return changes;
}

}  // namespace stagescope::optimize
