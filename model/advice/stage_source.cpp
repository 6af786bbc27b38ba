#include "model/advice/stage_source.h"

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

std::string moduleNameOf(const Path& file) {
    const Path stem = file.filename() == "__init__.py" ? file.parent_path() : Path(file).replace_extension();
    return replaced(stem.lexically_relative(importRoot(file)).native(), "/", ".");
}

}  // namespace

const Module* StageSource::moduleNamed(const std::string& name) const {
    if (!facts_.ownModules.contains(name)) return nullptr;
    SourceFilePtr& source = files_[name];
    if (!source) source = sources_.find(name);
    if (!source->isTrusted() || !source->syntax || !source->syntax->isUtf8) return nullptr;
    ModulePtr& module = modules_[source->file];
    if (!module) module = std::make_shared<const Module>(source->file, source->syntax);
    return module->syntax->source == source->text ? module.get() : nullptr;
}

const Module* StageSource::moduleAt(const Path& file) const {
    ModulePtr& module = modules_[file];
    try {
        if (!module) {
            const std::string python = python::interpreterFor(file, pythonVersionOf(*sources_.run()));
            module = std::make_shared<const Module>(
                file, python::parse({file, readSource(file, sources_.served())}, python));
        }
    } catch (const Failure&) {
        return nullptr;  // so nothing is claimed of the code as a whole
    }
    return module->syntax->isUtf8 ? module.get() : nullptr;
}

bool StageSource::hasLine(const Step& step) const {
    return moduleNamed(step.module) && files_[step.module]->lineNow(step.line);
}

std::vector<Code> StageSource::allAt(const Step& step, const Test& test) const {
    if (!hasLine(step)) return {};
    const Module* module = moduleNamed(step.module);
    const int line = *files_[step.module]->lineNow(step.line);
    std::vector<Code> found;
    for (Nodes pending{&module->syntax->module()}; !pending.empty();) {
        const Node& node = *pending.back();
        pending.pop_back();
        if (node.line != 0 && (line < node.line || line > node.endLine)) continue;
        if (isReportedOn(node, line) && test({module, &node})) found.push_back({module, &node});
        pending.insert(pending.end(), node.children.rbegin(), node.children.rend());
    }
    return found;
}

Code StageSource::onlyAt(const Step& step, const Test& test) const {
    const std::vector<Code> found = allAt(step, test);
    return found.size() == 1 ? found.front() : Code();
}

Code StageSource::callOf(const Site& site) const {
    const std::string_view method = split(site.method, '.').back();
    return onlyAt(site.path.front(), [&](const Code& code) {
        return code->is("Call") && lastNameOf(code->child("func")) == method;
    });
}

Code StageSource::functionAt(const Step& step) const {
    if (!hasLine(step)) return {};
    const Module* module = moduleNamed(step.module);
    const int line = *files_[step.module]->lineNow(step.line);
    for (const Node* statement : module->syntax->module().children) {
        if (statement->is("FunctionDef") && statement->line < line && line <= statement->endLine)
            return {module, statement};
    }
    return {};
}

Step StageSource::stepOf(const Code& code) const {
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

CallChain StageSource::chainOf(const LinePath& path, const Code& code) const {
    CallChain chain(code);
    const auto isCall = [](const Code& one) { return one->is("Call"); };
    while (code && chain.size() < path.size() && chain.addCaller(allAt(path[chain.size()], isCall))) continue;
    return chain;
}

std::vector<const Module*> StageSource::firstModules() const {
    std::set<std::string> ran;
    for (const Site& site : facts_.sites) {
        for (const Step& step : site.path) ran.insert(step.module);
    }
    for (const auto& [path, work] : facts_.work) {
        for (const Step& step : path) ran.insert(step.module);
    }
    std::vector<const Module*> found;
    for (const std::string& name : ran) {
        // Such as <string>, where Python puts the methods that it writes for a data class.
        if (!name.starts_with('<') && facts_.ownModules.contains(name)) found.push_back(moduleNamed(name));
    }
    return found;
}

Path StageSource::pathOfImport(const Module& importer, std::string_view dotted) const {
    return fileOfImport(importer.file, dotted);
}

bool StageSource::isScript(const Module& module) const {
    return std::ranges::any_of(files_, [&](const auto& entry) {
        return entry.second->file == module.file && entry.first.ends_with(".py");
    });
}

}  // namespace stagescope::advice
