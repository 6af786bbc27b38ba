#include <algorithm>

#include "model/optimize/passes/passes.h"

namespace stagescope::optimize {
namespace {

std::optional<long long> smallInteger(const Node& node) {
    if (node.is("UnaryOp") && node["op"] == "USub") {
        const auto size = smallInteger(node.child("operand"));
        return size ? std::optional(-*size) : std::nullopt;
    }
    if (node["type"] == "bool") return node["value"] == "True" ? 1 : 0;
    const bool fits = node["type"] == "int" && !node["value"].empty() && node["value"].size() < 18;
    return fits ? std::optional(std::stoll(node["value"])) : std::nullopt;
}

std::optional<bool> areEqual(const Node& a, const Node& b) {
    if (smallInteger(a) && smallInteger(b)) return smallInteger(a) == smallInteger(b);
    const auto isPlain = [](const Node& node) {
        // A lone surrogate does not survive the trip from Python, so only ASCII is compared.
        const std::string& text = node["value"];
        return node["type"] == "NoneType" || smallInteger(node) ||
               (isText(node) &&
                std::all_of(text.begin(), text.end(), [](char c) { return c > 0 && c != '?'; }));
    };
    return isPlain(a) && isPlain(b) ? std::optional(a["type"] == b["type"] && a["value"] == b["value"])
                                    : std::nullopt;
}

std::optional<bool> outcomeOf(const Node& comparison) {
    const std::string& op = comparison["ops"];
    const Node& left = comparison.child("left");
    const Node& right = comparison.child("comparators");
    const auto negatedIf = [](std::optional<bool> truth, bool negated) {
        return truth ? std::optional(*truth != negated) : std::nullopt;
    };
    if (op == "Eq" || op == "NotEq") return negatedIf(areEqual(left, right), op == "NotEq");
    const auto isSingleton = [](const Node& node) {
        return node["type"] == "NoneType" || node["type"] == "bool";
    };
    if ((op == "Is" || op == "IsNot") && left.is("Constant") && right.is("Constant") &&
        (isSingleton(left) || isSingleton(right))) {
        return negatedIf(left["type"] == right["type"] && left["value"] == right["value"], op == "IsNot");
    }
    if ((op == "In" || op == "NotIn") && right.isAny({"List", "Tuple"}) && areEqual(left, left)) {
        bool found = false;
        for (const Node* item : right.children) {
            if (!areEqual(left, *item)) return {};
            found = found || *areEqual(left, *item);
        }
        return negatedIf(found, op == "NotIn");
    }
    const auto a = smallInteger(left);
    const auto b = smallInteger(right);
    if (a && b && (op == "Lt" || op == "GtE")) return negatedIf(a < b, op == "GtE");
    if (a && b && (op == "Gt" || op == "LtE")) return negatedIf(a > b, op == "LtE");
    return {};
}

/// Known only if nothing but literals is evaluated on the way.
std::optional<bool> truthOf(const Node& test) {
    if (smallInteger(test)) return smallInteger(test) != 0;
    if (test["type"] == "NoneType" || isText(test)) return isText(test) && !test["value"].empty();
    if (test.is("Compare")) return outcomeOf(test);
    if (test.is("UnaryOp") && test["op"] == "Not" && truthOf(test.child("operand")))
        return !*truthOf(test.child("operand"));
    if (!test.is("BoolOp")) return {};
    const bool decisive = test["op"] == "Or";
    for (const Node* operand : test.children) {
        const std::optional<bool> truth = truthOf(*operand);
        if (!truth.has_value() || *truth == decisive) return truth;
    }
    return !decisive;
}

/// Code that never runs can still make a function a generator or a name local.
bool canBeDropped(const Module& module, const Nodes& dead) {
    const auto isDead = [&](const Node* node) {
        return std::any_of(dead.begin(), dead.end(), [&](const Node* part) { return part->contains(*node); });
    };
    const auto matters = [](const Node& node) {
        return node.isAny({"Yield", "YieldFrom", "Await", "Global", "Nonlocal"});
    };
    if (std::any_of(dead.begin(), dead.end(), [&](const Node* part) { return anyIn(*part, matters); }))
        return false;
    const auto variables = dead.empty() ? std::vector<const Variable*>()
                                        : module.scopes.variablesOf(scopeOf(statementOf(*dead.front())));
    return std::none_of(variables.begin(), variables.end(), [&](const Variable* variable) {
        if (variable->shared)
            return std::any_of(variable->bindings.begin(), variable->bindings.end(), isDead);
        return !variable->bindings.empty() &&
               std::all_of(variable->bindings.begin(), variable->bindings.end(), isDead) &&
               !std::all_of(variable->loads.begin(), variable->loads.end(), isDead);
    });
}

Change foldedStatement(const Module& module, const Layout& layout, const Node& branch, bool truth) {
    const Nodes kept = branch.list(truth ? Field("body") : Field("orelse"));
    if ((!layout.isElif(branch) && !layout.standsAlone(branch)) ||
        !canBeDropped(module, branch.list(truth ? Field("orelse") : Field("body"))))
        return {};
    const std::string indent = layout.indentOf(branch);
    if (kept.empty())
        return {layout.isElif(branch) ? layout.replacingLines(branch, branch, "") : layout.removing(branch)};
    if (layout.isElif(*kept.front()))
        return {{branch.begin, kept.front()->begin + 4, layout.isElif(branch) ? "elif" : "if"}};
    const bool wouldBeDocstring = kept.front()->is("Expr") && kept.front()->child("value").is("Constant");
    if (!layout.isMovable(kept) || wouldBeDocstring) return {};
    const std::string text =
        layout.isElif(branch) ? indent + "else:\n" + layout.reindented(kept, layout.indentOf(*kept.front()))
                              : layout.reindented(kept, indent);
    return {layout.replacingLines(branch, branch, text)};
}

Change foldedExpression(const Module& module, const Node& choice, bool truth) {
    const Node& kept = choice.child(truth ? Field("body") : Field("orelse"));
    if (isInFormattedString(choice)) return {};
    const auto binds = [](const Node& node) {
        return node.isAny({"NamedExpr", "Yield", "YieldFrom", "Await"});
    };
    if (choice.parent->isAny({"Expr", "Compare", "Subscript"}) || choice.field == "func" ||
        anyIn(choice, binds))
        return {};
    const bool bare = kept.line == kept.endLine && !choice.parent->is("Attribute") &&
                      kept.isAny({"Name", "Constant", "Call", "Subscript", "Attribute", "List"});
    // As in `return(a) if b else c`, a bracket may be all that kept two words apart.
    const auto spaceIfWordAt = [&](std::size_t at) {
        return std::isalpha(static_cast<unsigned char>(module.syntax->source[at])) != 0 ? " " : "";
    };
    return {replacing(choice,
                      bare ? spaceIfWordAt(choice.begin - 1) + module.text(kept) + spaceIfWordAt(choice.end)
                           : "(" + module.text(kept) + ")")};
}

}  // namespace

std::vector<Change> foldConditions(const Module& module, const Wanted& wanted) {
    const Layout layout(module);
    std::vector<Change> changes;
    std::set<const Node*> scopesChanged;  // two folds that are each safe could empty a block or unbind a name
    for (const Node& node : module.syntax->nodes) {
        const auto truth = node.isAny({"If", "IfExp"}) ? truthOf(node.child("test")) : std::nullopt;
        const Node* scope = truth ? &scopeOf(statementOf(node)) : nullptr;
        if (!scope || !scope->isFunction() || module.scopes.isIntrospective(*scope) ||
            scopesChanged.contains(scope) || !wanted(node))
            continue;
        Change change = node.is("If") ? foldedStatement(module, layout, node, *truth)
                                      : foldedExpression(module, node, *truth);
        if (change.empty()) continue;
        scopesChanged.insert(scope);
        changes.push_back(std::move(change));
    }
    return changes;
}

}  // namespace stagescope::optimize
