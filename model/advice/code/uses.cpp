#include "model/advice/code/uses.h"

#include <algorithm>

namespace stagescope::advice {
namespace {

std::string importNameOf(const Module& module) {
    return module.file.stem() == "__init__" ? module.file.parent_path().filename() : module.file.stem();
}

class UseFinder {
public:
    explicit UseFinder(const Project& project) : project_(project) {}

    void addVariable(const Module& module, const Variable& variable) {
        if (!variables_.insert(&variable).second) return;
        for (const Node* load : variable.loads) uses.emplace_back(&module, load);
        if (!variable.scope->is("Module")) return;
        complete = complete && !module.scopes.isIntrospective(*variable.scope);
        addExport(module, variable.name);
    }

    Uses uses;
    bool complete = true;

private:
    /// Follows `name` from the module to wherever it is imported.
    void addExport(const Module& module, const std::string& name) {
        if (!exports_.emplace(&module, name).second) return;
        for (const std::string& text : project_.unparsedTexts)
            complete = complete && text.find(name) == std::string::npos;
        const std::set<std::string> spellings = spellingsOf(module);
        const bool loose = mayBeHeldAsValue(spellings);
        for (const ModulePtr& other : project_.modules) {
            const auto importsFromIt = [&](const Node& alias) {
                const std::string from = lastPartOf((*alias.parent)["module"]);
                return alias.parent->is("ImportFrom") &&
                       (from.empty() ? module.file.stem() == "__init__"
                                     : from == importNameOf(module) || from == "__main__");
            };
            for (const Node* node : other->mentionsOf(name)) {
                if (node->is("alias") && importsFromIt(*node)) addVariable(*other, other->scopes.of(*node));
                if (node->is("Attribute") && (loose || namesModule(*other, node->child("value"), spellings)))
                    uses.emplace_back(other.get(), node);
            }
            for (const Node* star : other->mentionsOf("*")) {
                if (!importsFromIt(*star)) continue;
                const Variable* variable = other->scopes.find(other->syntax->module(), name);
                variable ? addVariable(*other, *variable) : addExport(*other, name);
            }
            complete =
                complete && !(loose && (looksUpAttribute(*other, name) || handsOver(*other, spellings)));
        }
    }

    /// The names that the module goes by, with `as` too.
    [[nodiscard]] std::set<std::string> spellingsOf(const Module& module) const {
        std::set<std::string> spellings;
        for (std::vector pending = {importNameOf(module), std::string("__main__")}; !pending.empty();) {
            const std::string name = pending.back();
            pending.pop_back();
            if (name.empty() || !spellings.insert(name).second) continue;
            for (const ModulePtr& other : project_.modules) {
                for (const Node* node : other->mentionsOf(name)) pending.push_back((*node)["asname"]);
            }
        }
        return spellings;
    }

    static bool namesModule(const Module& user, const Node& node, const std::set<std::string>& spellings) {
        return spellings.contains(node["id"] + node["attr"]) && comesFromImport(user, node);
    }

    /// Whether any expression at all could be the module.
    [[nodiscard]] bool mayBeHeldAsValue(const std::set<std::string>& spellings) const {
        for (const ModulePtr& other : project_.modules) {
            for (const char* finder :
                 {"import_module", "__import__", "modules", "exec_module", "run_module", "run_path"}) {
                if (!other->mentionsOf(finder).empty()) return true;
            }
            for (const std::string& name : spellings) {
                for (const Node* node : other->mentionsOf(name)) {
                    const bool isDotted =
                        node->parent->is("Attribute") && (*node->parent)["attr"] != "__dict__";
                    if (!isDotted && node->field != "func" && namesModule(*other, *node, spellings))
                        return true;
                }
            }
        }
        return false;
    }

    /// A function that is given the module can do anything with its variables.
    static bool handsOver(const Module& user, const std::set<std::string>& spellings) {
        return std::any_of(spellings.begin(), spellings.end(), [&](const std::string& name) {
            const Nodes& mentions = user.mentionsOf(name);
            return std::any_of(mentions.begin(), mentions.end(), [&](const Node* node) {
                return (node->field == "args" || node->parent->is("keyword")) &&
                       namesModule(user, *node, spellings);
            });
        });
    }

    static bool looksUpAttribute(const Module& module, const std::string& name) {
        for (const char* function :
             {"getattr", "setattr", "delattr", "vars", "getmembers", "attrgetter", "__dict__"}) {
            for (const Node* node : module.mentionsOf(function)) {
                const Node& wanted = argumentOf(*node->parent, 1, "");
                if (!isText(wanted) || wanted["value"] == name) return true;
            }
        }
        return false;
    }

    const Project& project_;
    std::set<const Variable*> variables_;
    std::set<std::pair<const Module*, std::string>> exports_;
};

}  // namespace

std::optional<Uses> usesOf(const Project& project, const Module& module, const Variable& variable) {
    UseFinder finder(project);
    finder.addVariable(module, variable);
    return finder.complete ? std::optional(std::move(finder.uses)) : std::nullopt;
}

}  // namespace stagescope::advice
