// The user's modules together, and what their names mean to one another.
#pragma once

#include "model/python/provider.h"

namespace stagescope::python {

class Program {
public:
    explicit Program(const SourceProvider& provider) : provider_(provider) {}

    /// The first modules, and those of the user's that they import. Empty if one of them cannot be read.
    const std::vector<const Module*>& all();

    /// In all the modules, the attributes, definitions and imports that have this name.
    std::vector<Code> named(const std::string& name);

    /// The user's function that calling this expression runs, if only one can be meant.
    Code functionNamedBy(const Code& callee);

    /// The assignment's target, if no other code sets or deletes an attribute of this one's name.
    Code onlyStoreOf(const Code& attribute);

    /// Whether another module could read the variable.
    [[nodiscard]] bool isImportable(const Code& name) const;

private:
    const SourceProvider& provider_;
    std::optional<std::vector<const Module*>> all_;
    std::multimap<std::string_view, Code> named_;
};

/// The one binding of a name, in its own module or in the one that it is imported from; else nothing.
Code definitionOf(const SourceProvider& provider, const Code& name);

}  // namespace stagescope::python
