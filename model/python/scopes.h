// Resolves each name of a module to its variable, by Python's rules of scope.
#pragma once

#include <set>

#include "model/python/nodes.h"

namespace stagescope::python {

struct Variable {
    std::string name;
    const Node* scope = nullptr;  // a function, lambda, class, comprehension or the module
    Nodes bindings;               // whatever assigns, defines, imports or deletes it
    Nodes loads;                  // names that read it, the target of `+=` and `del` among them
    bool shared = false;          // a `global`, a `nonlocal` or an `import *` may rebind it
    bool captured = false;        // read by a nested scope

    /// For each load, the bindings that can reach it. flow/bindings.cpp fills it in when it is first asked.
    mutable std::optional<std::map<const Node*, std::set<const Node*>>> reaching;

    /// The value of `name = value`, if that is its only binding; otherwise a node of no kind.
    [[nodiscard]] const Node& onlyValue() const;
    [[nodiscard]] bool isBoundIn(const Node& node) const;

    /// Whether the read happens while its statement runs, and not later from a closure.
    [[nodiscard]] bool isReadAtOnce(const Node& load) const;
};

/// Python's rules for which variable a name means.
class Scopes {
public:
    explicit Scopes(const Syntax& syntax);

    /// Of a Name, or of what binds one. A builtin is a variable of the module that has no bindings.
    [[nodiscard]] const Variable& of(const Node& name) const { return *variableOf_.at(&name); }

    /// Null if nothing in the module binds or reads it there.
    [[nodiscard]] const Variable* find(const Node& scope, const std::string& name) const;
    [[nodiscard]] std::vector<const Variable*> variablesOf(const Node& scope) const;
    [[nodiscard]] bool isBuiltin(const Node& name) const;
    [[nodiscard]] bool callsBuiltin(const Node& call, std::initializer_list<std::string_view> names) const;

    /// Whether code in it could see its variables by other means than their names, as locals() does.
    [[nodiscard]] bool isIntrospective(const Node& scope) const { return introspective_.contains(&scope); }

private:
    Variable& resolve(const Node& scope, const std::string& name);

    const Node& module_;
    std::map<std::pair<const Node*, std::string>, Variable> variables_;
    std::map<std::pair<const Node*, std::string>, NodeKind> declarations_;  // Global or Nonlocal
    std::set<std::pair<const Node*, std::string>> bound_;
    std::map<const Node*, const Variable*> variableOf_;
    std::set<const Node*> introspective_;
    bool hasStarImport_ = false;
};

/// Whether the node runs while `outer` does, and not later from a lambda, a generator or a function within
/// it.
bool runsAtOnce(const Scopes& scopes, const Node& node, const Node& outer);

/// Whether the variable is sure to have a value when the statement starts.
bool isBoundBefore(const Variable& variable, const Node& statement);

}  // namespace stagescope::python
