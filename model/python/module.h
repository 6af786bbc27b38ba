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

}  // namespace stagescope::python
