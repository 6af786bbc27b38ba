#include "model/optimize/rewrites/shortcuts_module.h"

#include <algorithm>
#include <fstream>

#include "model/base/text.h"
#include "model/optimize/code/imports.h"
#include "model/run/bundled.h"
#include "model/source/lines.h"

namespace stagescope::optimize {
namespace {

namespace fs = std::filesystem;

Path shortcutsIn(const Path& folder) {
    return folder / (shortcutsName + ".py");
}

bool isImport(const Node& statement) {
    return statement.isAny({"Import", "ImportFrom"});
}

/// What the statement imports from, with the dots of a relative import; for `import`, its first name.
std::string originOf(const Node& statement) {
    if (statement.is("Import")) return statement.child("names")["name"];
    return std::string(statement["level"].empty() ? 0 : std::stoi(statement["level"]), '.') +
           statement["module"];
}

/// Whether it does more than define things, and so may be meant to be run rather than imported.
bool looksLikeScript(const Module& module) {
    return module.file.stem() == "__main__" || module.syntax->source.starts_with("#!") ||
           std::ranges::any_of(module.syntax->module().children, [](const Node* statement) {
               if (statement->is("If"))
                   return anyIn(statement->child("test"),
                                [](const Node& node) { return node["id"] == "__name__"; });
               return statement->isAny({"For", "While", "With"}) ||
                      (statement->is("Expr") && statement->child("value").is("Call"));
           });
}

Edit lineAfter(const Module& module, const Node& statement, const std::string& code) {
    const Layout layout(module);
    const std::size_t end = layout.endOf(statement);
    return {end, end, code + "\n"};
}

/// After the docstring and the imports that the module starts with.
Edit lineAtTop(const Module& module, const std::string& code) {
    const Layout layout(module);
    const Node* last = nullptr;
    for (const Node* statement : module.syntax->module().list("body")) {
        const bool isDocstring = !last && statement->is("Expr") && isText(statement->child("value"));
        if (last && statement->line == last->endLine && !isImport(*statement)) return {};
        if (!isImport(*statement) && !isDocstring) {
            if (last) break;
            const std::size_t begin = layout.beginOf(*statement);
            return {begin, begin, code + "\n\n"};
        }
        last = statement;
    }
    return last ? lineAfter(module, *last, isImport(*last) ? code : "\n" + code) : Edit();
}

/// `from package import daf_shortcuts`, as one more name of `model` if that imports from the same package.
Edit importLike(const Module& module, const Node& model, const std::string& package) {
    const Node& first = model.child("names");
    if (model.is("ImportFrom") && originOf(model) == package && model.line == model.endLine &&
        first["name"] != "*" && first.line > 0) {
        const Nodes names = model.list("names");
        const auto later =
            std::ranges::find_if(names, [](const Node* name) { return (*name)["name"] > shortcutsName; });
        if (later != names.end()) return {(*later)->begin, (*later)->begin, shortcutsName + ", "};
        return {names.back()->end, names.back()->end, ", " + shortcutsName};
    }
    return lineAfter(
        module, model,
        package.empty() ? "import " + shortcutsName : "from " + package + " import " + shortcutsName);
}

std::string whyFolderWillNotDo(const Path& folder) {
    std::error_code ignored;
    const Path file = shortcutsIn(folder);
    if (fs::exists(fs::symlink_status(file, ignored)) || fs::exists(folder / shortcutsName, ignored)) {
        const bool isOurs = fs::is_regular_file(file, ignored) &&
                            replaced(readBytes(file, maxSourceBytes), "\r\n", "\n") == shortcutsText();
        if (!isOurs)
            return "the " + shortcutsName +
                   ".py in its folder differs from this version's; delete it to have it written again";
    }
    if (fs::exists(folder / "__init__.py", ignored)) return {};
    for (const std::string name : {"array", "csv", "signal", "types", "typing", "weakref"}) {
        if (fs::exists(folder / (name + ".py"), ignored))
            return name + ".py in its folder hides a module of the standard library that " + shortcutsName +
                   " needs";
    }
    return {};
}

}  // namespace

const std::string& shortcutsText() {
    static const std::string text = bundledFile("python/" + shortcutsName + ".py");
    return text;
}

const ShortcutsHome& ShortcutsHomes::of(const Module& module) {
    const auto [home, isNew] = homes_.try_emplace(&module);
    if (isNew) home->second = choose(module);
    if (isNew && home->second.obstacle.empty())
        home->second.obstacle = whyFolderWillNotDo(home->second.file.parent_path());
    return home->second;
}

ShortcutsHome ShortcutsHomes::choose(const Module& module) {
    const Node& top = module.syntax->module();
    const auto spellsIt = [](const Node& node) {
        return node["id"] == shortcutsName || node["arg"] == shortcutsName || node["name"] == shortcutsName ||
               node["asname"] == shortcutsName;
    };
    if (anyIn(top, spellsIt)) {
        const Variable* variable = module.scopes.find(top, shortcutsName);
        const Path file = variable && !variable->loads.empty()
                              ? fileOfImport(module.file, importedName(module, *variable->loads.front()))
                              : Path();
        const bool isShadowed = anyIn(top, [&](const Node& node) {
            return (node["id"] == shortcutsName || node["arg"] == shortcutsName) &&
                   &module.scopes.of(node) != variable;
        });
        if (file.stem() != shortcutsName || isShadowed)
            return {.obstacle = "the name " + shortcutsName + " means something else here"};
        const std::size_t end = variable->bindings.front()->parent->end;
        return {file, {end, end, ""}};
    }

    const Layout layout(module);
    for (const Node* statement : top.list("body")) {
        if (!isImport(*statement) || !layout.standsAlone(*statement)) continue;
        const std::string origin = originOf(*statement);
        const bool isRelative = origin.starts_with('.');
        const std::string firstName =
            statement->is("ImportFrom") ? "." + statement->child("names")["name"] : "";
        Path neighbour = fileOfImport(module.file, origin);
        if (neighbour.empty()) neighbour = fileOfImport(module.file, origin + firstName);
        if (!isRelative && neighbour.empty()) continue;

        // Of the packages around the module that this import reaches, the outermost that may be written to.
        const std::string outermost(split(origin, '.').front());
        std::string dots = ".";
        std::optional<ShortcutsHome> home;
        for (Path folder = module.file.parent_path(); project_.mayWriteIn(folder);
             folder = folder.parent_path(), dots += '.') {
            if (isRelative) {
                if (home &&
                    (!fs::exists(folder / "__init__.py") || dots.size() > origin.find_first_not_of('.')))
                    break;
                home = {shortcutsIn(folder), importLike(module, *statement, dots)};
            } else if (folder == neighbour.parent_path() && outermost == origin &&
                       neighbour.stem() == origin) {
                home = {shortcutsIn(folder), importLike(module, *statement, "")};
            } else {
                Path package = folder.filename();
                for (Path above = folder; above.has_relative_path() && above.filename() != outermost;) {
                    above = above.parent_path();
                    package = above.filename() / package;
                }
                if (*package.begin() == outermost)
                    home = {shortcutsIn(folder),
                            importLike(module, *statement, replaced(package.native(), "/", "."))};
            }
            if (!folder.has_relative_path()) break;
        }
        if (home) return *home;
    }
    return besideUnmodelled(module);
}

ShortcutsHome ShortcutsHomes::besideUnmodelled(const Module& module) {
    const Path folder = module.file.parent_path();
    const bool inPackage = fs::exists(folder / "__init__.py") || isImportedFromPackage(module);
    if (inPackage && looksLikeScript(module)) {
        return {
            .obstacle =
                "the file is in a package but may be run as a script, and it imports no neighbour that would "
                "show how to import " +
                shortcutsName};
    }
    std::string code = "import " + shortcutsName;
    Path home = folder;
    if (inPackage) {
        std::string dots = ".";
        for (; fs::exists(home / "__init__.py") && fs::exists(home.parent_path() / "__init__.py") &&
               project_.mayWriteIn(home.parent_path());
             dots += '.')
            home = home.parent_path();
        code = "from " + dots + " " + code;
    }
    const Edit edit = lineAtTop(module, code);
    return {shortcutsIn(home), edit, edit.text.empty() ? "its imports share a line with other code" : ""};
}

/// A folder without __init__.py is a package only by the way that it is imported.
bool ShortcutsHomes::isImportedFromPackage(const Module& module) {
    if (!importedPairs_) {
        importedPairs_.emplace();
        for (const ModulePtr& other : project_.modules()) {
            for (const Node& alias : other->syntax->nodes) {
                if (!alias.is("alias")) continue;
                const std::string dotted = (*alias.parent)["module"] + "." + alias["name"];
                const auto names = split(dotted, '.');
                for (std::size_t i = 1; i < names.size(); ++i) {
                    const bool isSibling = i == 1 && originOf(*alias.parent).starts_with('.');
                    const std::string first(names[names[0].empty() ? 1 : 0]);
                    if (isSibling)
                        importedPairs_->insert(other->file.parent_path().filename().string() + "." + first);
                    importedPairs_->insert(std::string(names[i - 1]) + "." + std::string(names[i]));
                }
            }
        }
    }
    const Path folder = module.file.parent_path();
    const std::string package = folder.filename();
    if (importedPairs_->contains(package + "." + module.file.stem().string())) return true;
    if (looksLikeScript(module) || project_.mayWriteIn(folder.parent_path())) return false;

    // The scripts that use a folder often lie just outside it.
    std::error_code error;
    for (fs::directory_iterator entry(folder.parent_path(), error), end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().extension() != ".py") continue;
        std::ifstream script(entry->path());
        for (std::string line; std::getline(script, line);) {
            for (const std::string& start :
                 {"from " + package + ".", "from " + package + " ", "import " + package + "."}) {
                if (trimmed(line).starts_with(start)) return true;
            }
        }
    }
    return false;
}

}  // namespace stagescope::optimize
