// Resolves each name of a module to its variable, by Python's rules of scope.
#pragma once

#include <algorithm>
#include <optional>
#include <set>

#include "model/source/syntax.h"

namespace stagescope::optimize {

using python::Node;
using Nodes = std::vector<const Node*>;

struct Variable {
    std::string name;
    const Node* scope = nullptr;  // a function, lambda, class, comprehension or the module
    Nodes bindings;               // whatever assigns, defines, imports or deletes it
    Nodes loads;                  // names that read it, the target of `+=` and `del` among them
    bool shared = false;          // a `global`, a `nonlocal` or an `import *` may rebind it
    bool captured = false;        // read by a nested scope

    /// The value of `name = value`, if that is its only binding; otherwise a node of no kind.
    [[nodiscard]] const Node& onlyValue() const;
    [[nodiscard]] bool isBoundIn(const Node& node) const;
};

/// Python's rules for which variable a name means.
class Scopes {
public:
    explicit Scopes(const python::Syntax& syntax);

    /// Of a Name, or of what binds one. A builtin is a variable of the module that has no bindings.
    [[nodiscard]] const Variable& of(const Node& name) const { return *variableOf_.at(&name); }

    /// Null if nothing in the module binds or reads it there.
    [[nodiscard]] const Variable* find(const Node& scope, const std::string& name) const;
    [[nodiscard]] std::vector<const Variable*> variablesOf(const Node& scope) const;
    [[nodiscard]] bool isBuiltin(const Node& name) const;

    /// Whether code in it could see its variables by other means than their names, as locals() does.
    [[nodiscard]] bool isIntrospective(const Node& scope) const { return introspective_.contains(&scope); }

    bool hasStarImport = false;

private:
    Variable& resolve(const Node& scope, const std::string& name);

    const Node& module_;
    std::map<std::pair<const Node*, std::string>, Variable> variables_;
    std::map<std::pair<const Node*, std::string>, std::string> declarations_;  // "Global" or "Nonlocal"
    std::set<std::pair<const Node*, std::string>> bound_;
    std::map<const Node*, const Variable*> variableOf_;
    std::set<const Node*> introspective_;
};

bool isComprehension(const Node& node);
bool isLoop(const Node& node);

/// Whether the iterator goes straight to a builtin that is done with it when it returns.
bool isConsumedAtOnce(const Scopes& scopes, const Node& iterator);

/// Whether the node runs while `outer` does, and not later from a lambda, a generator or a function within
/// it.
bool runsAtOnce(const Scopes& scopes, const Node& node, const Node& outer);

/// The scope in which the node is evaluated.
const Node& scopeOf(const Node& node);

/// The statement that holds the node, which may be the node.
const Node& statementOf(const Node& node);

/// The statements of its block, itself among them.
Nodes blockOf(const Node& statement);

/// The statement after it in its block; a node of no kind if it is the last.
const Node& nextStatement(const Node& statement);

/// The one plain name that a statement assigns a value to; a node of no kind otherwise.
const Node& assignedName(const Node& statement);

/// Whether the variable is sure to have a value when the statement starts.
bool isBoundBefore(const Variable& variable, const Node& statement);

bool anyIn(const Node& node, const std::function<bool(const Node&)>& holds);

/// The name of the method if the node is a call of `receiver.method(...)`; otherwise empty.
const std::string& methodOf(const Node& call);
const Node& receiverOf(const Node& call);

/// An argument given by position or by keyword; a node of no kind if it is not.
const Node& argumentOf(const Node& call, std::size_t position, std::string_view keyword);
const Node& keywordArgument(const Node& call, std::string_view keyword);
std::size_t argumentCount(const Node& call);
bool hasUnpackedArguments(const Node& call);

/// The call that this expression is the receiver of; a node of no kind if it is not one.
const Node& callOn(const Node& receiver);

bool isText(const Node& node);
const Node& noNode();

}  // namespace stagescope::optimize
