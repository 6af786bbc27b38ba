#include "model/optimize/rewrites/shortcuts_module.h"

#include <fmt/core.h>

#include <QRegularExpression>

#include <algorithm>
#include <fstream>

#include "model/base/text.h"
#include "model/python/imports.h"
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

bool loadsByPath(const std::string& source) {
    static const QRegularExpression loader(
        R"(\b(spec_from_file_location|run_path|SourceFileLoader|load_source)\b|\bexec\(.*\b(compile|read|read_text)\()");
    return loader.match(QString::fromStdString(source)).hasMatch();
}

bool importsWholeFolders(const std::string& source) {
    static const QRegularExpression listsModules(R"(\b(iter_modules|walk_packages)\b)");
    static const QRegularExpression listsFiles(R"(\b(listdir|scandir|iterdir|r?glob)\()");
    static const QRegularExpression importsByName(
        R"(\b(import_module|__import__|spec_from_file_location|run_path)\()");
    const QString text = QString::fromStdString(source);
    return text.contains(listsModules) || (text.contains(listsFiles) && text.contains(importsByName));
}

/// The text of each Python file in the folder above.
std::vector<std::string> scriptsAbove(const Path& folder) {
    std::vector<std::string> scripts;
    std::error_code error;
    for (fs::directory_iterator entry(folder.parent_path(), error), end; !error && entry != end;
         entry.increment(error)) {
        std::error_code ignored;
        if (entry->path().extension() != ".py" || !entry->is_regular_file(ignored)) continue;
        std::ifstream script(entry->path());
        scripts.emplace_back(std::istreambuf_iterator<char>(script), std::istreambuf_iterator<char>());
    }
    return scripts;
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

/// Each name that an import starts with, and each pair "package.module" that one holds.
std::set<std::string> namesImportedIn(const Project& project) {
    std::set<std::string> imported;
    for (const ModulePtr& module : project.modules()) {
        for (const Node& alias : module->syntax->nodes) {
            if (!alias.is("alias")) continue;
            const std::string& origin = (*alias.parent)["module"];
            std::string dotted = origin.empty() ? alias["name"] : origin + "." + alias["name"];
            if (originOf(*alias.parent).starts_with('.'))
                dotted.insert(0, module->file.parent_path().filename().string() + ".");
            const auto names = split(dotted, '.');
            imported.emplace(names.front());
            for (std::size_t i = 1; i < names.size(); ++i)
                imported.insert(fmt::format("{}.{}", names[i - 1], names[i]));
        }
    }
    return imported;
}

/// The folders of the files that run other files by their path. Those need not be able to import a neighbour.
std::set<Path> foldersOfLoadersIn(const Project& project) {
    std::set<Path> folders;
    for (const ModulePtr& module : project.modules()) {
        if (loadsByPath(module->syntax->source)) folders.insert(module->file.parent_path());
    }
    return folders;
}

/// Whether nothing suggests that code is run from the folder above, where this one would be a package.
bool isTopOfProject(const Path& folder) {
    std::error_code error;
    const auto isMarked = [&](const Path& place) {
        return std::ranges::any_of(std::array{".git", "pyproject.toml", "setup.py"},
                                   [&](const char* name) { return fs::exists(place / name, error); });
    };
    if (isMarked(folder)) return true;
    if (isMarked(folder.parent_path()) || folder.parent_path() == fs::current_path()) return false;
    const std::string package = folder.filename();
    for (const std::string& script : scriptsAbove(folder)) {
        for (const std::string_view line : sourceLines(script)) {
            for (const std::string& start :
                 {"from " + package + ".", "from " + package + " ", "import " + package + "."}) {
                if (trimmed(line).starts_with(start)) return false;
            }
        }
    }
    return true;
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

/// For a module that uses the name already.
ShortcutsHome homeAlreadyImported(const Module& module) {
    const Node& top = module.syntax->module();
    const Variable* variable = module.scopes.find(top, shortcutsName);
    Path file = variable && !variable->loads.empty()
                    ? fileOfImport(module.file, importedName(module, *variable->loads.front()))
                    : Path();
    const auto importsIt = [](const Node* binding) {
        return binding->is("alias") && (*binding)["name"] == shortcutsName;
    };
    if (variable && variable->bindings.size() == 2 && std::ranges::all_of(variable->bindings, importsIt))
        file = shortcutsIn(module.file.parent_path());  // as homeWithoutModel() may have written it
    const bool isShadowed = anyIn(top, [&](const Node& node) {
        return (node["id"] == shortcutsName || node["arg"] == shortcutsName) &&
               &module.scopes.of(node) != variable;
    });
    if (file.stem() != shortcutsName || isShadowed)
        return {.obstacle = "the name " + shortcutsName + " means something else here"};
    const std::size_t end = variable->bindings.front()->parent->end;
    return {file, {end, end, ""}};
}

/// None unless the statement imports one of the user's own modules.
std::optional<ShortcutsHome> homeModelledOn(const Project& project, const Module& module,
                                            const Node& statement) {
    const std::string origin = originOf(statement);
    const bool isRelative = origin.starts_with('.');
    const std::string firstName = statement.is("ImportFrom") ? "." + statement.child("names")["name"] : "";
    Path neighbour = fileOfImport(module.file, origin);
    if (neighbour.empty()) neighbour = fileOfImport(module.file, origin + firstName);
    if (!isRelative && neighbour.empty()) return {};

    // Of the packages around the module that this import reaches, the outermost that may be written to.
    const std::string outermost(split(origin, '.').front());
    std::string dots = ".";
    std::optional<ShortcutsHome> home;
    for (Path folder = module.file.parent_path(); project.mayWriteIn(folder);
         folder = folder.parent_path(), dots += '.') {
        if (isRelative) {
            if (home && (!fs::exists(folder / "__init__.py") || dots.size() > origin.find_first_not_of('.')))
                break;
            home = {shortcutsIn(folder), importLike(module, statement, dots)};
        } else if (folder == neighbour.parent_path() && outermost == origin && neighbour.stem() == origin) {
            home = {shortcutsIn(folder), importLike(module, statement, "")};
        } else {
            Path package = folder.filename();
            for (Path above = folder; above.has_relative_path() && above.filename() != outermost;) {
                above = above.parent_path();
                package = above.filename() / package;
            }
            if (*package.begin() == outermost)
                home = {shortcutsIn(folder),
                        importLike(module, statement, replaced(package.native(), "/", "."))};
        }
        if (!folder.has_relative_path()) break;
    }
    return home;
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
    for (const Path& project : {folder, folder.parent_path()}) {
        for (const char* name : {"setup.py", "setup.cfg", "pyproject.toml"}) {
            if (!fs::is_regular_file(project / name, ignored)) continue;
            const std::string text = replaced(readBytes(project / name, maxSourceBytes), "-", "_");
            if (text.find("py_modules") != std::string::npos && text.find(shortcutsName) == std::string::npos)
                return fmt::format("{} lists the modules to install; add {} to that list first", name,
                                   shortcutsName);
        }
    }
    for (const std::string name : {"array", "csv", "signal", "types", "typing", "weakref"}) {
        if (fs::exists(folder / (name + ".py"), ignored))
            return fmt::format("{}.py in its folder hides a module of the standard library that {} needs",
                               name, shortcutsName);
    }
    return {};
}

}  // namespace

const std::string& shortcutsText() {
    static const std::string text = bundledFile("python/" + shortcutsName + ".py");
    return text;
}

const ShortcutsHome& ShortcutsHomes::of(const Module& module) {
    if (const auto known = homes_.find(&module); known != homes_.end()) return known->second;
    ShortcutsHome home = choose(module);
    const Path folder = home.file.parent_path();
    if (home.obstacle.empty()) home.obstacle = whyFolderWillNotDo(folder);
    if (home.obstacle.empty() && isFolderOfPlugIns(folder))
        home.obstacle =
            "a loader of plug-ins may import every module of its folder, and would meet the new one";
    return homes_[&module] = std::move(home);
}

bool ShortcutsHomes::isFolderOfPlugIns(const Path& folder) {
    if (!plugInLoaders_) {
        plugInLoaders_ = project_.modules();
        std::erase_if(*plugInLoaders_,
                      [](const ModulePtr& one) { return !importsWholeFolders(one->syntax->source); });
    }
    const QRegularExpression namesFolder(
        "\\b" + QRegularExpression::escape(QString::fromStdString(folder.filename())) + "\\b");
    return !fs::exists(shortcutsIn(folder)) &&
           std::ranges::any_of(*plugInLoaders_, [&](const ModulePtr& loader) {
               return loader->file == folder / "__init__.py" ||
                      QString::fromStdString(loader->syntax->source).contains(namesFolder);
           });
}

ShortcutsHome ShortcutsHomes::choose(const Module& module) {
    const Node& top = module.syntax->module();
    const auto spellsIt = [](const Node& node) {
        return node["id"] == shortcutsName || node["arg"] == shortcutsName || node["name"] == shortcutsName ||
               node["asname"] == shortcutsName;
    };
    if (anyIn(top, spellsIt)) return homeAlreadyImported(module);

    const Layout layout(module);
    for (const Node* statement : top.list("body")) {
        if (!isImport(*statement) || !layout.standsAlone(*statement)) continue;
        if (const auto home = homeModelledOn(project_, module, *statement)) return *home;
    }
    return homeWithoutModel(module);
}

bool ShortcutsHomes::mayBeLoadedByPath(const Path& folder) {
    if (!loaders_) loaders_ = foldersOfLoadersIn(project_);
    if (loaders_->size() > loaders_->count(folder)) return true;
    if (project_.mayWriteIn(folder.parent_path())) return false;
    // The user named this very folder, so its loader is not among the project's files.
    const auto [above, isNew] = isLoadedFromAbove_.try_emplace(folder);
    if (isNew) {
        above->second = std::ranges::any_of(scriptsAbove(folder), [&](const std::string& script) {
            return script.find(folder.filename()) != std::string::npos && loadsByPath(script);
        });
    }
    return above->second;
}

/// The module imports no neighbour, which would have shown how to import the shortcuts.
ShortcutsHome ShortcutsHomes::homeWithoutModel(const Module& module) {
    if (!imported_) imported_ = namesImportedIn(project_);
    const Path folder = module.file.parent_path();
    const std::string stem = module.file.stem();
    const bool hasInit = fs::exists(folder / "__init__.py");
    const bool isImportedFromPackage = imported_->contains(folder.filename().string() + "." + stem);
    if (!isImportedFromPackage && !imported_->contains(stem) && mayBeLoadedByPath(folder))
        return {
            .obstacle =
                "code in another folder loads files by their path, so this one may not find its neighbours"};
    Path home = folder;
    std::string code;
    if ((isImportedFromPackage || stem == "__init__") && !imported_->contains(stem) &&
        !looksLikeScript(module)) {
        std::string dots = ".";
        for (; fs::exists(home / "__init__.py") && fs::exists(home.parent_path() / "__init__.py") &&
               project_.mayWriteIn(home.parent_path());
             dots += '.')
            home = home.parent_path();
        code = fmt::format("from {} import {}", dots, shortcutsName);
    } else if (!hasInit && !isImportedFromPackage && !project_.mayWriteIn(folder.parent_path()) &&
               isTopOfProject(folder)) {
        code = "import " + shortcutsName;
    } else {
        // It may be used both ways: as a script or by its bare name, and as part of a package.
        code = fmt::format("if __package__:\n    from . import {0}\nelse:\n    import {0}", shortcutsName);
    }
    const Edit edit = lineAtTop(module, code);
    return {shortcutsIn(home), edit, edit.text.empty() ? "its imports share a line with other code" : ""};
}

}  // namespace stagescope::optimize
