#include "model/python/program.h"

#include "model/python/imports.h"

namespace stagescope::python {
namespace {

/// `from a import b` may import a module or a member of one, so both are listed.
std::vector<std::string> namesImportedBy(const Module& module) {
    std::vector<std::string> names;
    for (const Node& node : module.syntax->nodes) {
        if (!node.is("alias")) continue;
        const Node& statement = *node.parent;
        const std::string package = statement.is("Import") ? "" : originOf(statement);
        names.push_back(package);
        names.push_back(package + (statement["module"].empty() ? "" : ".") + node["name"]);
    }
    return names;
}

}  // namespace

const std::vector<const Module*>& Program::all() {
    if (all_) return *all_;
    constexpr std::size_t mostModules = 200;
    std::vector<const Module*> found;
    const auto add = [&](const Module* module) {
        if (std::ranges::count(found, module) == 0) found.push_back(module);
    };
    std::ranges::for_each(provider_.firstModules(), add);
    for (std::size_t next = 0; next < found.size(); ++next) {
        if (!found[next] || next == mostModules) return all_.emplace();
        for (const std::string& dotted : namesImportedBy(*found[next])) {
            if (const Path path = provider_.pathOfImport(*found[next], dotted); !path.empty())
                add(provider_.moduleAt(path));
        }
    }
    for (const Module* module : found) {
        for (const Node& node : module->syntax->nodes) {
            if (node.is("Attribute")) named_.emplace(node["attr"], Code{module, &node});
            if (node.isFunction() || node.isAny({"ClassDef", "alias"}))
                named_.emplace(node["name"], Code{module, &node});
        }
    }
    return all_.emplace(std::move(found));
}

std::vector<Code> Program::named(const std::string& name) {
    all();
    std::vector<Code> found;
    const auto [first, last] = named_.equal_range(name);
    for (auto entry = first; entry != last; ++entry) found.push_back(entry->second);
    return found;
}

Code Program::functionNamedBy(const Code& callee) {
    Code found = definitionOf(provider_, callee);
    if (callee->child("value")["id"] == "self") {
        std::vector<Code> methods = named((*callee)["attr"]);
        std::erase_if(methods,
                      [](const Code& one) { return !one->isFunction() || !one->parent->is("ClassDef"); });
        if (methods.size() == 1) found = methods.front();
    }
    if (found->is("ClassDef")) {
        const Nodes body = found->list("body");
        const auto init =
            std::ranges::find_if(body, [](const Node* one) { return (*one)["name"] == "__init__"; });
        found = init == body.end() ? Code() : found.at(**init);
    }
    return found->is("FunctionDef") ? found : Code();
}

Code Program::onlyStoreOf(const Code& attribute) {
    std::vector<Code> stores = named((*attribute)["attr"]);
    std::erase_if(stores, [](const Code& one) { return (*one)["ctx"] == "Load"; });
    return stores.size() == 1 && stores.front()->parent->isAny({"Assign", "AnnAssign"}) ? stores.front()
                                                                                        : Code();
}

bool Program::isImportable(const Code& name) const {
    return name.variable().scope->is("Module") && !provider_.isScript(*name.module);
}

Code definitionOf(const SourceProvider& provider, const Code& name) {
    const Module* home = name.module;
    const Variable* variable = name->is("Name") ? &name.variable() : nullptr;
    const std::string dotted = name ? importedName(*home, *name) : "";
    if (const std::size_t dot = dotted.rfind('.'); dot != std::string::npos) {
        const bool isOfPackage = dotted.find_first_not_of('.') > dot;
        const Path path = provider.pathOfImport(*home, dotted.substr(0, isOfPackage ? dot + 1 : dot));
        home = path.empty() ? nullptr : provider.moduleAt(path);
        variable = home ? home->scopes.find(home->syntax->module(), dotted.substr(dot + 1)) : nullptr;
    }
    return variable && variable->bindings.size() == 1 ? Code{home, variable->bindings.front()} : Code();
}

}  // namespace stagescope::python
