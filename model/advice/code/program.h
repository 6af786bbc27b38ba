// The user's code that one stage ran, as far as it was found and can be trusted.
#pragma once

#include "model/advice/facts/facts.h"
#include "model/python/module.h"

namespace stagescope {
class Sources;
struct SourceFile;
}  // namespace stagescope

namespace stagescope::advice {

using namespace python;

/// A node and the module that it is in. It is false if it stands for nothing.
struct Code {
    const Module* module = nullptr;
    const Node* node = &noNode();

    explicit operator bool() const { return module && *node; }
    const Node* operator->() const { return node; }
    const Node& operator*() const { return *node; }
    bool operator==(const Code&) const = default;

    [[nodiscard]] Code at(const Node& other) const { return {module, &other}; }
    [[nodiscard]] Code child(python::Field field) const { return at(node->child(field)); }
    [[nodiscard]] Code parent() const { return at(node->parent ? *node->parent : noNode()); }
    [[nodiscard]] Code receiver() const { return at(receiverOf(*node)); }
    [[nodiscard]] std::string text() const { return module->text(*node); }
    [[nodiscard]] const Variable& variable() const { return module->scopes.of(*node); }
};

/// Shared by the stages, so that each file is analysed once and its patches can be put together.
using Modules = std::map<Path, ModulePtr>;

class Program {
public:
    using Test = std::function<bool(const Node&)>;

    Program(const Facts& facts, Sources& sources, Modules& modules);

    /// The calls, subscripts, attributes and comparisons that Python would report on this line.
    std::vector<Code> allAt(const Step& step, const Test& test);

    /// Nothing unless there is just one.
    Code onlyAt(const Step& step, const Test& test);

    /// The only call of the site's method on its line.
    Code callOf(const Site& site);

    /// Whether the line was found as it ran.
    bool hasLine(const Step& step);

    /// The line as the run names it; its number is 0 if it was added since.
    Step stepOf(const Code& code);

    /// The user's function that calling this expression runs, if only one can be meant.
    Code functionNamedBy(const Code& callee);

    /// The assignment's target, if no other code sets or deletes an attribute of this one's name.
    Code onlyStoreOf(const Code& attribute);

    /// Those that ran, and the user's modules that they import. Empty if one of them cannot be read.
    const std::vector<const Module*>& all();

    /// In all the modules, the attributes, definitions and imports that have this name.
    std::vector<Code> named(const std::string& name);

private:
    // Both are null for a file that cannot be used.
    const Module* moduleNamed(const std::string& name);
    const Module* moduleAt(const Path& file);

    const Facts& facts_;
    Sources& sources_;
    Modules& modules_;
    std::map<std::string, std::shared_ptr<const SourceFile>> files_;
    std::optional<std::vector<const Module*>> all_;
    std::multimap<std::string_view, Code> named_;
};

/// The `def` around the node; a node of no kind outside any.
const Node& functionAround(const Node& node);

/// The last name in `a.b.name`, or the name itself.
const std::string& lastNameOf(const Node& expression);

/// The place of that name in the source.
std::size_t startOfLastName(const Node& expression);

/// Whether it is a call of the built-in function.
bool callsBuiltin(const Code& call, std::initializer_list<std::string_view> names);

/// Whether code could read the variable without naming it, as `locals()` and `df.query("a > @limit")` do.
bool isReadIndirectly(const Code& name);

/// The module's name for a library, such as "pd"; empty unless it is imported at the top level.
std::string nameOfImport(const Module& module, std::string_view library);

}  // namespace stagescope::advice
