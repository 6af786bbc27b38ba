#include "model/python/flow/arguments.h"

namespace stagescope::python {
namespace {

Nodes positionalOf(const Node& function) {
    Nodes parameters = function.child("args").list("posonlyargs");
    for (const Node* parameter : function.child("args").list("args")) parameters.push_back(parameter);
    return parameters;
}

bool takesSelf(const Node& function) {
    return function.parent->is("ClassDef") && function.child("decorator_list")["id"] != "staticmethod";
}

const Node& defaultOf(const Node& parameter) {
    const Node& signature = *parameter.parent;
    const bool byKeyword = parameter.field == "kwonlyargs";
    const Nodes parameters = byKeyword ? signature.list("kwonlyargs") : positionalOf(*signature.parent);
    const Nodes defaults = signature.list(byKeyword ? Field("kw_defaults") : Field("defaults"));
    const std::size_t fromEnd = parameters.end() - std::ranges::find(parameters, &parameter);
    if (fromEnd == 0 || fromEnd > defaults.size()) return noNode();
    const Node& value = *defaults[defaults.size() - fromEnd];
    return value.is("Constant") ? value : noNode();
}

}  // namespace

bool isPlainFunction(const Node& function) {
    const auto isHarmless = [](const Node* decorator) { return (*decorator)["id"] == "staticmethod"; };
    return function.is("FunctionDef") && std::ranges::all_of(function.list("decorator_list"), isHarmless) &&
           !anyIn(function, [](const Node& node) { return node.isAny({"Yield", "YieldFrom"}); });
}

const Node& argumentFor(const Node& parameter, const Node& call) {
    const Node& function = *parameter.parent->parent;
    if (hasUnpackedArguments(call) || parameter.field == "vararg" || parameter.field == "kwarg")
        return noNode();
    const Nodes positional = positionalOf(function);
    std::size_t place = std::ranges::find(positional, &parameter) - positional.begin();
    if (parameter.field == "kwonlyargs") place = argumentCount(call) + 1;  // past any that is given
    if (takesSelf(function)) {
        if (place == 0) return function["name"] == "__init__" ? noNode() : receiverOf(call);
        --place;
    }
    const Node& given = argumentOf(call, place, parameter["arg"]);
    return given ? given : defaultOf(parameter);
}

const Node& parameterFor(const Node& argument, const Node& function) {
    const Node& call = argument.parent->is("keyword") ? *argument.parent->parent : *argument.parent;
    for (const Node* parameter : function.child("args").children) {
        if (parameter->is("arg") && &argumentFor(*parameter, call) == &argument) return *parameter;
    }
    return noNode();
}

const Node& parameterOf(const Code& name) {
    if (!name->is("Name")) return noNode();
    const Variable& variable = name.variable();
    const bool isParameter =
        variable.bindings.size() == 1 && variable.bindings.front()->is("arg") && variable.scope->isFunction();
    return isParameter ? *variable.bindings.front() : noNode();
}

}  // namespace stagescope::python
