#pragma once

#include "model/advice/code/scopes.h"

namespace stagescope::advice {

/// One parsed file.
struct Module {
    Module(Path path, python::SyntaxPtr parsed);

    /// The names, attributes, imports, functions and targets of a patch that are spelled so.
    [[nodiscard]] const Nodes& mentionsOf(const std::string& name) const;

    [[nodiscard]] std::string text(const Node& node) const { return syntax->text(node); }

    Path file;
    python::SyntaxPtr syntax;
    Scopes scopes;

private:
    std::map<std::string, Nodes> mentions_;
};

using ModulePtr = std::shared_ptr<const Module>;

/// What a name or a dotted name stands for.
struct Meaning {
    const Module* module = nullptr;      // one of the project's: itself, or where `variable` is
    const Variable* variable = nullptr;  // after following imports
    std::string outside;                 // the dotted name of something that is not the project's

    /// The `def` that is the variable's only binding, if it has no decorator; otherwise a node of no kind.
    [[nodiscard]] const Node& function() const;

    /// Whether it is a helper that a rewrite added.
    [[nodiscard]] bool isHelper() const;
};

/// The files that an analysis can see into.
class Project {
public:
    std::vector<ModulePtr> modules;
    std::vector<std::string> unparsedTexts;  // of files that may still use what the modules define

    [[nodiscard]] Meaning meaningOf(const Module& module, const Node& expression) const {
        return meaningOf(module, expression, 0);
    }

    /// Whether a class of the project has a method of this name, so that a call of it may not be Daffodil's.
    [[nodiscard]] bool definesMethod(const std::string& name) const;

    /// The strings of a list or tuple that is the same whenever it is evaluated.
    [[nodiscard]] std::optional<std::vector<std::string>> constantList(const Module& module,
                                                                       const Node& expression) const;

    /// Every string that the expression can be: a constant, or the variable of a loop over a constant list.
    [[nodiscard]] std::optional<std::vector<std::string>> possibleTexts(const Module& module,
                                                                        const Node& expression) const;

    /// The value of a variable that is bound once and never changed in place, here or in another module.
    [[nodiscard]] std::pair<const Module*, const Node*> constantValue(const Module& module,
                                                                      const Node& expression) const;

private:
    [[nodiscard]] Meaning meaningOf(const Module& module, const Node& expression, int depth) const;
    [[nodiscard]] Meaning meaningOf(const Module& module, const Variable& variable, int depth) const;
    [[nodiscard]] bool isPatched(const std::string& name) const;
    [[nodiscard]] Meaning imported(const Module& importer, const std::string& dotted, int level) const;
    [[nodiscard]] Meaning member(const Meaning& owner, const std::string& name, int depth) const;

    mutable int listDepth_ = 0;
};

std::string lastPartOf(const std::string& dotted);

/// Whether the expression is a name that an import may have bound, or an attribute of one.
bool comesFromImport(const Module& module, const Node& expression);

/// Whether this use of a list cannot change it or let it be changed later.
bool onlyReadsList(const Module& module, const Node& use);

}  // namespace stagescope::advice
