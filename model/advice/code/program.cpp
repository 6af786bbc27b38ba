#include "model/advice/code/program.h"

#include "model/base/text.h"
#include "model/python/imports.h"
#include "model/source/interpreter.h"
#include "model/source/sources.h"

namespace stagescope::advice {
namespace {

/// Python reports a call on the line of its method's name, or on an earlier one, depending on its version.
bool isReportedOn(const Node& node, int line) {
    if (!node.isAny({"Call", "Subscript", "Attribute", "Compare"})) return false;
    const Node& head = node.child(node.is("Call") ? Field("func") : Field("value"));
    return node.line <= line && line <= (node.isAny({"Call", "Subscript"}) ? head : node).endLine;
}

std::vector<Path> filesImportedBy(const Module& module) {
    std::vector<Path> files;
    for (const Node& node : module.syntax->nodes) {
        if (!node.is("alias")) continue;
        const Node& statement = *node.parent;
        const std::string package = statement.is("Import") ? "" : originOf(statement);
        const char* dot = statement["module"].empty() ? "" : ".";
        for (const std::string& dotted : {package, package + dot + node["name"]}) {
            if (Path file = fileOfImport(module.file, dotted); !file.empty())
                files.push_back(std::move(file));
        }
    }
    return files;
}

std::string moduleNameOf(const Path& file) {
    const Path stem = file.filename() == "__init__.py" ? file.parent_path() : Path(file).replace_extension();
    return replaced(stem.lexically_relative(importRoot(file)).native(), "/", ".");
}

}  // namespace

Program::Program(const Facts& facts, Sources& sources, Modules& modules)
    : facts_(facts), sources_(sources), modules_(modules) {}

const Module* Program::moduleNamed(const std::string& name) {
    if (!facts_.ownModules.contains(name)) return nullptr;
    SourceFilePtr& source = files_[name];
    if (!source) source = sources_.find(name);
    if (!source->isTrusted() || !source->syntax || !source->syntax->isUtf8) return nullptr;
    ModulePtr& module = modules_[source->file];
    if (!module) module = std::make_shared<const Module>(source->file, source->syntax);
    return module->syntax->source == source->text ? module.get() : nullptr;
}

const Module* Program::moduleAt(const Path& file) {
    ModulePtr& module = modules_[file];
    try {
        if (!module) {
            const std::string python = python::interpreterFor(file, pythonVersionOf(*sources_.run()));
            module = std::make_shared<const Module>(
                file, python::parse({file, readBytes(file, maxSourceBytes)}, python));
        }
    } catch (const Failure&) {
        return nullptr;  // so nothing is claimed of the code as a whole
    }
    return module->syntax->isUtf8 ? module.get() : nullptr;
}

bool Program::hasLine(const Step& step) {
    return moduleNamed(step.module) && files_[step.module]->lineNow(step.line);
}

std::vector<Code> Program::allAt(const Step& step, const Test& test) {
    if (!hasLine(step)) return {};
    const Module* module = moduleNamed(step.module);
    const int line = *files_[step.module]->lineNow(step.line);
    std::vector<Code> found;
    for (Nodes pending{&module->syntax->module()}; !pending.empty();) {
        const Node& node = *pending.back();
        pending.pop_back();
        if (node.line != 0 && (line < node.line || line > node.endLine)) continue;
        if (isReportedOn(node, line) && test(node)) found.push_back({module, &node});
        pending.insert(pending.end(), node.children.rbegin(), node.children.rend());
    }
    return found;
}

Code Program::onlyAt(const Step& step, const Test& test) {
    const std::vector<Code> found = allAt(step, test);
    return found.size() == 1 ? found.front() : Code();
}

Code Program::onlyStoreOf(const Code& attribute) {
    std::vector<Code> stores = named((*attribute)["attr"]);
    std::erase_if(stores, [](const Code& one) { return (*one)["ctx"] == "Load"; });
    return stores.size() == 1 && stores.front()->parent->isAny({"Assign", "AnnAssign"}) ? stores.front()
                                                                                        : Code();
}

Code Program::callOf(const Site& site) {
    const std::string_view method = split(site.method, '.').back();
    return onlyAt(site.path.front(), [&](const Node& node) {
        return node.is("Call") && lastNameOf(node.child("func")) == method;
    });
}

Step Program::stepOf(const Code& code) {
    for (const auto& [name, source] : files_) {
        if (source->file != code.module->file) continue;
        if (!source->moves) return {name, code->line};
        const int linesBefore =
            static_cast<int>(sources_.fingerprintAsRun(name).value_or(Fingerprint()).size());
        for (int line = 1; line <= linesBefore; ++line) {
            if (source->lineNow(line) == code->line) return {name, line};
        }
        return {name, 0};
    }
    return {moduleNameOf(code.module->file), code->line};
}

const std::vector<const Module*>& Program::all() {
    if (all_) return *all_;
    constexpr std::size_t mostModules = 200;
    std::set<std::string> ran;
    for (const Site& site : facts_.sites) {
        for (const Step& step : site.path) ran.insert(step.module);
    }
    for (const auto& [path, work] : facts_.work) {
        for (const Step& step : path) ran.insert(step.module);
    }
    std::vector<const Module*> found;
    const auto add = [&](const Module* module) {
        if (std::ranges::count(found, module) == 0) found.push_back(module);
    };
    for (const std::string& name : ran) {
        // Such as <string>, where Python puts the methods that it writes for a data class.
        if (!name.starts_with('<') && facts_.ownModules.contains(name)) add(moduleNamed(name));
    }
    for (std::size_t next = 0; next < found.size(); ++next) {
        if (!found[next] || next == mostModules) return all_.emplace();
        for (const Path& file : filesImportedBy(*found[next])) add(moduleAt(file));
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
    std::vector<Code> candidates;
    const std::string imported = importedName(*callee.module, *callee);
    if (!imported.empty()) {
        const std::size_t dot = imported.rfind('.');
        if (dot == std::string::npos) return {};
        const Path file =
            fileOfImport(callee.module->file, imported.substr(0, std::max<std::size_t>(dot, 1)));
        candidates = named(imported.substr(dot + 1));
        std::erase_if(candidates, [&](const Code& one) {
            return one.module->file != file || !one->parent->is("Module");
        });
    } else if (callee->is("Name")) {
        for (const Node* binding : callee.variable().bindings) candidates.push_back(callee.at(*binding));
    } else if (callee->child("value")["id"] == "self") {
        candidates = named((*callee)["attr"]);
        std::erase_if(candidates,
                      [](const Code& one) { return !one->isFunction() || !one->parent->is("ClassDef"); });
    }
    if (candidates.size() != 1) return {};
    Code found = candidates.front();
    if (found->is("ClassDef")) {
        const Nodes body = found->list("body");
        const auto init =
            std::ranges::find_if(body, [](const Node* one) { return (*one)["name"] == "__init__"; });
        found = init == body.end() ? Code() : found.at(**init);
    }
    return found->is("FunctionDef") ? found : Code();
}

const Node& functionAround(const Node& node) {
    for (const Node* outer = node.parent; outer; outer = outer->parent) {
        if (outer->isFunction()) return *outer;
    }
    return noNode();
}

const std::string& lastNameOf(const Node& expression) {
    return expression[expression.is("Name") ? Attribute("id") : Attribute("attr")];
}

std::size_t startOfLastName(const Node& expression) {
    return expression.end - lastNameOf(expression).size();
}

bool callsBuiltin(const Code& call, std::initializer_list<std::string_view> names) {
    return call->is("Call") && call.module->scopes.callsBuiltin(*call, names);
}

bool isReadIndirectly(const Code& name) {
    const Variable& variable = name.variable();
    if (!name.module->scopes.isIntrospective(*variable.scope)) return false;
    return anyIn(*variable.scope, [&](const Node& node) {
        return (isText(node) && node["value"].find("@" + variable.name) != std::string::npos) ||
               callsBuiltin(name.at(node), {"locals", "globals", "vars", "eval", "exec"});
    });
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

}  // namespace stagescope::advice
