#include "model/python/imports.h"

#include "model/base/text.h"

namespace stagescope::python {
namespace {

bool isFile(const Path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored);
}

Path moduleIn(const Path& folder, std::string_view dotted) {
    const Path stem = folder / replaced(dotted, ".", "/");
    for (const Path& file : {stem / "__init__.py", Path(stem.native() + ".py")}) {
        if (isFile(file)) return file.lexically_normal();
    }
    return {};
}

}  // namespace

std::string originOf(const Node& statement) {
    if (statement.is("Import")) return statement.child("names")["name"];
    return std::string(statement["level"].empty() ? 0 : std::stoi(statement["level"]), '.') +
           statement["module"];
}

std::string importedName(const Module& module, const Node& expression) {
    if (expression.is("Attribute")) {
        const std::string owner = importedName(module, expression.child("value"));
        return owner.empty() ? "" : owner + "." + expression["attr"];
    }
    if (!expression.is("Name")) return {};
    const Variable& variable = module.scopes.of(expression);
    std::set<std::string> names;
    for (const Node* binding : variable.bindings) {
        if (!binding->is("alias") || variable.shared) return {};
        const Node& statement = *binding->parent;
        const std::string& name = (*binding)["name"];
        if (statement.is("Import")) {
            names.emplace((*binding)["asname"].empty() ? split(name, '.').front() : name);
        } else {
            names.insert(originOf(statement) + (statement["module"].empty() ? "" : ".") + name);
        }
    }
    return names.size() == 1 ? *names.begin() : "";
}

std::string nameOfImport(const Module& module, std::string_view library) {
    for (const Node* statement : module.syntax->module().children) {
        for (const Node* alias : statement->is("Import") ? statement->children : Nodes()) {
            if ((*alias)["name"] == library)
                return (*alias)[(*alias)["asname"].empty() ? Attribute("name") : Attribute("asname")];
        }
    }
    return {};
}

bool namesDaf(const Module& module, const Node& expression) {
    return importedName(module, expression) == "daffodil.daf.Daf";
}

Path importRoot(const Path& file) {
    Path folder = file.parent_path();
    while (folder.has_relative_path() && isFile(folder / "__init__.py")) folder = folder.parent_path();
    return folder;
}

Path fileOfImport(const Path& importer, std::string_view dotted) {
    if (dotted.empty()) return {};
    Path folder = importer;
    if (dotted.starts_with('.')) {
        for (; dotted.starts_with('.'); dotted.remove_prefix(1)) folder = folder.parent_path();
        return moduleIn(folder, dotted);
    }
    if (Path file = moduleIn(importRoot(importer), dotted); !file.empty()) return file;
    // A folder without __init__.py is a package too.
    for (folder = importer.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
        if (folder.filename() == split(dotted, '.').front()) return moduleIn(folder.parent_path(), dotted);
    }
    return {};
}

}  // namespace stagescope::python
