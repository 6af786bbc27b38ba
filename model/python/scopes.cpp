#include "model/python/scopes.h"

#include <algorithm>

#include "model/base/text.h"

namespace stagescope::python {
namespace {

/// The name that the node binds, if any, and the scope that it binds it in.
std::pair<std::string, const Node*> bindingOf(const Node& node) {
    if (node.is("arg")) return {node["arg"], node.parent->parent};
    std::string name;
    if (node.is("Name") && node["ctx"] != "Load") name = node["id"];
    if (node.isFunction() || node.isAny({"ClassDef", "ExceptHandler", "MatchAs", "MatchStar"}))
        name = node["name"];
    if (node.is("MatchMapping")) name = node["rest"];
    if (node.is("alias")) name = node["asname"].empty() ? split(node["name"], '.').front() : node["asname"];
    if (name.empty()) return {};
    const Node* scope = &scopeOf(node);
    while (node.parent->is("NamedExpr") && isComprehension(*scope)) scope = &scopeOf(*scope);
    return {name, scope};
}

bool introspects(const Node& node) {
    static const std::set<std::string> builtins = {"locals", "vars",    "dir",       "eval",
                                                   "exec",   "globals", "breakpoint"};
    static const std::set<std::string> attributes = {"_getframe", "currentframe", "f_locals", "stack",
                                                     "set_trace", "eval",         "query",    "locals"};
    return (node.is("Name") &&
            (builtins.contains(node["id"]) || node["id"] == "currentframe" || node["id"] == "_getframe")) ||
           (node.is("Attribute") && attributes.contains(node["attr"])) || node.field == "type_params" ||
           node.is("TypeAlias");
}

/// Whether the variable has a value whenever control goes on past the statement.
bool surelyBinds(const Node& statement, const Variable& variable) {
    const auto blockBinds = [&](const Node& owner, Field field) {
        const Nodes block = owner.list(field);
        return std::any_of(block.begin(), block.end(), [&](const Node* one) {
            return one->isAny({"Raise", "Return"}) || surelyBinds(*one, variable);
        });
    };
    if (statement.is("If")) return blockBinds(statement, "body") && blockBinds(statement, "orelse");
    if (statement.is("Try")) {
        const Nodes handlers = statement.list("handlers");
        return blockBinds(statement, "body") &&
               std::all_of(handlers.begin(), handlers.end(),
                           [&](const Node* one) { return blockBinds(*one, "body"); });
    }
    if (statement.is("With")) {
        // Another context manager may swallow an exception.
        const Nodes items = statement.list("items");
        return blockBinds(statement, "body") && std::all_of(items.begin(), items.end(), [](const Node* item) {
                   return item->child("context_expr").child("func")["id"] == "open";
               });
    }
    return (statement.isAny({"Assign", "Import", "ImportFrom"}) || assignedName(statement)) &&
           std::any_of(variable.bindings.begin(), variable.bindings.end(), [&](const Node* binding) {
               return statement.contains(*binding) && !binding->parent->is("NamedExpr");
           });
}

/// Whether the iterator goes straight to a builtin that is done with it when it returns.
bool isConsumedAtOnce(const Scopes& scopes, const Node& iterator) {
    const Node& call = *iterator.parent;
    if (&call.child("args") != &iterator || call.list("args").size() != 1) return false;
    return scopes.callsBuiltin(
               call, {"sum", "list", "set", "dict", "tuple", "sorted", "max", "min", "any", "all"}) ||
           (methodOf(call) == "join" && isText(receiverOf(call)));
}

}  // namespace

const Node& Variable::onlyValue() const {
    const bool plain =
        bindings.size() == 1 && !shared && &assignedName(*bindings.front()->parent) == bindings.front();
    return plain ? bindings.front()->parent->child("value") : noNode();
}

bool Variable::isBoundIn(const Node& node) const {
    return std::any_of(bindings.begin(), bindings.end(),
                       [&](const Node* binding) { return node.contains(*binding); });
}

bool Variable::isReadAtOnce(const Node& load) const {
    const Node* reader = &scopeOf(load);
    while (reader != scope && reader->isAny({"ListComp", "SetComp", "DictComp"})) reader = &scopeOf(*reader);
    return reader == scope;
}

Scopes::Scopes(const Syntax& syntax) : module_(syntax.module()) {
    std::size_t lastStarImport = 0;
    for (const Node& node : syntax.nodes) {
        if (node.isAny({"Global", "Nonlocal"})) {
            for (const std::string_view name : split(node["names"], ' '))
                declarations_[{&scopeOf(node), std::string(name)}] = node.kind;
        }
        if (const auto [name, scope] = bindingOf(node); scope) bound_.emplace(scope, name);
        if (node.is("alias") && node["name"] == "*") {
            hasStarImport_ = true;
            lastStarImport = node.parent->begin;
        }
        for (const Node* outer = &node; introspects(node) && outer; outer = outer->parent)
            introspective_.insert(outer);
    }
    for (const auto& [declared, kind] : declarations_)
        resolve(*declared.first, declared.second).shared = true;
    for (const Node& node : syntax.nodes) {
        const auto [name, scope] = bindingOf(node);
        if (!scope && !node.is("Name")) continue;
        Variable& variable = scope ? resolve(*scope, name) : resolve(scopeOf(node), node["id"]);
        variableOf_[&node] = &variable;
        if (scope) variable.bindings.push_back(&node);
        if (scope && node["ctx"] != "Del" && !node.parent->is("AugAssign")) continue;
        variable.loads.push_back(&node);
        variable.captured = variable.captured || variable.scope != &scopeOf(node);
    }
    for (auto& [place, variable] : variables_) {
        if (variable.scope == &module_ && !variable.bindings.empty() &&
            statementOf(*variable.bindings.front()).begin < lastStarImport)
            variable.shared = true;
    }
}

Variable& Scopes::resolve(const Node& scope, const std::string& name) {
    const Node* home = &scope;
    for (; home != &module_; home = &scopeOf(*home)) {
        if (home->is("ClassDef") && home != &scope) continue;
        const auto declared = declarations_.find({home, name});
        if (declared == declarations_.end()) {
            if (bound_.contains({home, name})) break;
        } else if (declared->second == "Global") {
            home = &module_;
            break;
        }
    }
    return variables_.try_emplace({home, name}, Variable{name, home}).first->second;
}

const Variable* Scopes::find(const Node& scope, const std::string& name) const {
    const auto found = variables_.find({&scope, name});
    return found == variables_.end() ? nullptr : &found->second;
}

std::vector<const Variable*> Scopes::variablesOf(const Node& scope) const {
    std::vector<const Variable*> found;
    for (auto entry = variables_.lower_bound({&scope, ""});
         entry != variables_.end() && entry->first.first == &scope; ++entry) {
        found.push_back(&entry->second);
    }
    return found;
}

bool Scopes::isBuiltin(const Node& name) const {
    return name.is("Name") && of(name).bindings.empty() && !hasStarImport_;
}

bool Scopes::callsBuiltin(const Node& call, std::initializer_list<std::string_view> names) const {
    const Node& callee = call.child("func");
    return std::ranges::count(names, callee["id"]) > 0 && isBuiltin(callee);
}

bool runsAtOnce(const Scopes& scopes, const Node& node, const Node& outer) {
    for (const Node* part = node.parent; part && part != &outer; part = part->parent) {
        if (part->isFunction() || part->isAny({"Lambda", "ClassDef"})) return false;
        if (part->is("GeneratorExp") && !isConsumedAtOnce(scopes, *part)) return false;
    }
    return true;
}

bool isBoundBefore(const Variable& variable, const Node& statement) {
    for (const Node* binding : variable.bindings) {
        if ((*binding)["ctx"] == "Del" || binding->is("ExceptHandler")) return false;
    }
    return std::any_of(variable.bindings.begin(), variable.bindings.end(), [&](const Node* binding) {
        if (binding->is("arg")) return true;
        const Node& definition = statementOf(*binding);
        if (definition.is("For")) {
            const Nodes body = definition.list("body");
            return definition.child("target").contains(*binding) &&
                   std::any_of(body.begin(), body.end(),
                               [&](const Node* s) { return s->contains(statement); });
        }
        for (const Node* outer = &definition; outer->parent && outer != variable.scope;
             outer = &statementOf(*outer->parent)) {
            const Nodes block = blockOf(*outer);
            if (std::any_of(std::find(block.begin(), block.end(), outer) + 1, block.end(),
                            [&](const Node* later) { return later->contains(statement); }))
                return surelyBinds(*outer, variable);
        }
        return false;
    });
}

}  // namespace stagescope::python
