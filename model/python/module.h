// A Python file with its syntax tree and its variables.
#pragma once

#include "model/python/scopes.h"

namespace stagescope::python {

/// One parsed file.
struct Module {
    Module(Path path, SyntaxPtr parsed) : file(std::move(path)), syntax(std::move(parsed)), scopes(*syntax) {}

    [[nodiscard]] std::string text(const Node& node) const { return syntax->text(node); }

    Path file;
    SyntaxPtr syntax;
    Scopes scopes;
};

using ModulePtr = std::shared_ptr<const Module>;

/// A node and the module that it is in. It is false if it stands for nothing.
struct Code {
    const Module* module = nullptr;
    const Node* node = &noNode();

    explicit operator bool() const { return module && *node; }
    const Node* operator->() const { return node; }
    const Node& operator*() const { return *node; }
    bool operator==(const Code&) const = default;

    [[nodiscard]] Code at(const Node& other) const { return {module, &other}; }
    [[nodiscard]] Code child(Field field) const { return at(node->child(field)); }
    [[nodiscard]] Code parent() const { return at(node->parent ? *node->parent : noNode()); }
    [[nodiscard]] Code receiver() const { return at(receiverOf(*node)); }
    [[nodiscard]] std::string text() const { return module->text(*node); }
    [[nodiscard]] const Variable& variable() const { return module->scopes.of(*node); }
};

/// Whether it is a call of the built-in function.
inline bool callsBuiltin(const Code& call, std::initializer_list<std::string_view> names) {
    return call->is("Call") && call.module->scopes.callsBuiltin(*call, names);
}

}  // namespace stagescope::python
