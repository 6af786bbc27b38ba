#include "model/python/flow/call_chain.h"

#include "model/python/flow/arguments.h"
#include "model/python/flow/bindings.h"
#include "model/python/imports.h"

namespace stagescope::python {
namespace {

/// Whether the name would mean something else at that place.
bool isHiddenAt(const Code& place, const std::string& name) {
    for (const Node* scope = &scopeOf(*place); scope->parent; scope = &scopeOf(*scope)) {
        if (place.module->scopes.find(*scope, name)) return true;
    }
    return false;
}

}  // namespace

bool Phrase::has(std::initializer_list<NodeKind> kinds) const {
    return std::ranges::any_of(parts, [&](const Code& part) {
        return anyIn(*part, [&](const Node& node) { return node.isAny(kinds); });
    });
}

bool CallChain::addCaller(std::vector<Code> calls) {
    const Node& function = functionAround(*levels_.back());
    if (!isPlainFunction(function)) return false;
    const std::string& name = function["name"] == "__init__" ? (*function.parent)["name"] : function["name"];
    std::erase_if(calls, [&](const Code& call) {
        const Node& callee = call->child("func");
        return lastNameOf(callee) != name && !importedName(*call.module, callee).ends_with("." + name);
    });
    // In recursion, a name would stand for a different value at each level.
    const auto isSameFunction = [&](const Code& one) {
        return &functionAround(*one) == &functionAround(*calls.front());
    };
    if (calls.size() != 1 || std::ranges::any_of(levels_, isSameFunction)) return false;
    levels_.push_back(calls.front());
    return true;
}

std::optional<Phrase> CallChain::spellName(const Node& name, std::size_t from, std::size_t to) const {
    const Code code = levels_[from].at(name);
    const Variable& variable = code.variable();
    if (variable.scope == &functionAround(*levels_[from])) {
        if (const Node& parameter = parameterOf(code)) {
            const Node& argument = argumentFor(parameter, *levels_[from + 1]);
            if (!argument) return {};
            // A default lies in the callee's file.
            return levels_[from + 1]->contains(argument) ? spell(argument, from + 1, to)
                                                         : Phrase{code.at(argument).text()};
        }
        const Node& value = variable.onlyValue();
        const auto isLater = [&](const Node& part) { return part.is("Name") && part.begin >= name.begin; };
        return value && !anyIn(value, isLater) ? spell(value, from, to) : std::nullopt;
    }
    if (!variable.scope->is("Module") || variable.shared) return {};
    if (variable.onlyValue().is("Constant") && code.module != levels_[to].module)
        return Phrase{code.at(variable.onlyValue()).text()};
    if (isHiddenAt(levels_[to], name["id"])) return {};
    if (code.module == levels_[to].module || code.module->scopes.isBuiltin(name)) return Phrase{name["id"]};
    return {};
}

std::optional<Phrase> CallChain::spell(const Node& expression, std::size_t from, std::size_t to) const {
    const Code code = levels_[from].at(expression);
    if (from == to) return Phrase{code.text(), code, {code}, isAtom(expression)};
    if (expression.is("Name")) return spellName(expression, from, to);
    Nodes names = expression.all();
    const auto hasOwnRules = [](const Node* node) {
        return node->isAny({"Lambda", "NamedExpr", "JoinedStr"}) || isComprehension(*node);
    };
    if (std::ranges::any_of(names, hasOwnRules)) return {};
    std::erase_if(names, [](const Node* node) { return !node->is("Name"); });
    std::ranges::sort(names, {}, &Node::begin);
    Phrase whole{.isAtom = isAtom(expression)};
    std::size_t at = expression.begin;
    for (const Node* name : names) {
        const std::optional<Phrase> part = spellName(*name, from, to);
        if (!part) return {};
        const bool standsAlone = name->field == "args" || name->field == "slice";
        whole.text += code.module->syntax->source.substr(at, name->begin - at) +
                      (standsAlone ? part->text : part->atom());
        whole.parts.insert(whole.parts.end(), part->parts.begin(), part->parts.end());
        at = name->end;
    }
    whole.text += code.module->syntax->source.substr(at, expression.end - at);
    return whole;
}

std::pair<Code, std::size_t> CallChain::originOf(const Node& expression, std::size_t level) const {
    constexpr int mostSteps = 32;  // `a = b` and `b = a` would never end
    Code code = levels_[level].at(expression);
    for (int steps = 0; code->is("Name") && steps < mostSteps; ++steps) {
        const Node& parameter = parameterOf(code);
        const bool goesUp =
            parameter && level + 1 < size() && code.variable().scope == &functionAround(*levels_[level]);
        const Node& next = goesUp ? argumentFor(parameter, *levels_[level + 1]) : *valueOf(code);
        if (!next) break;
        if (goesUp && levels_[level + 1]->contains(next)) code = levels_[++level];
        code = code.at(next);
    }
    return {code, level};
}

std::size_t CallChain::levelOfReceiver() const {
    std::size_t level = 0;
    while (level + 1 < size() && levels_[level]->parent->is("Return")) ++level;
    return level;
}

std::string CallChain::inCallersWords(const Node& expression) const {
    Phrase phrase = *spell(expression, 0, 0);
    for (std::size_t level = 1; level < size() && phrase.code && parameterOf(phrase.code); ++level)
        phrase = spell(expression, 0, level).value_or(Phrase{phrase.text});
    return phrase.atom();
}

bool isAtom(const Node& expression) {
    return expression.isAny({"Name", "Attribute", "Subscript", "Call", "Constant", "List", "Dict", "Set",
                             "ListComp", "SetComp", "DictComp", "JoinedStr"});
}

bool isReference(const Node& expression) {
    const bool isPart = expression.is("Attribute") ||
                        (expression.is("Subscript") && expression.child("slice").is("Constant"));
    return expression.is("Name") || (isPart && isReference(expression.child("value")));
}

}  // namespace stagescope::python
