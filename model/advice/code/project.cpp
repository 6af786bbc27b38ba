#include "model/advice/code/project.h"

#include <algorithm>

#include "model/advice/code/uses.h"
#include "model/base/text.h"

namespace stagescope::advice {
namespace {

constexpr int deepest = 20;  // imports and constants can refer to one another in a circle

}  // namespace

std::string lastPartOf(const std::string& dotted) {
    return dotted.substr(dotted.rfind('.') + 1);
}

Module::Module(Path path, python::SyntaxPtr parsed)
    : file(std::move(path)), syntax(std::move(parsed)), scopes(*syntax) {
    for (const Node& node : syntax->nodes) {
        if (node.isAny({"Name", "Attribute"})) mentions_[node["id"] + node["attr"]].push_back(&node);
        const Node& callee = isText(node) ? node.parent->child("func") : noNode();
        static const std::set<std::string> patchers = {"patch", "object", "setattr"};
        if (patchers.contains(callee["id"] + callee["attr"]))
            mentions_[lastPartOf(node["value"])].push_back(&node);
        if (node.is("alias") || node.isFunction()) mentions_[lastPartOf(node["name"])].push_back(&node);
    }
}

const Nodes& Module::mentionsOf(const std::string& name) const {
    static const Nodes none;
    const auto found = mentions_.find(name);
    return found == mentions_.end() ? none : found->second;
}

const Node& Meaning::function() const {
    const bool plain = variable && !variable->shared && variable->bindings.size() == 1 &&
                       variable->bindings.front()->is("FunctionDef") &&
                       !variable->bindings.front()->child("decorator_list");
    return plain ? *variable->bindings.front() : noNode();
}

bool Meaning::isHelper() const {
    if (!function()) return false;
    const auto& comments = module->syntax->comments;
    return comments.contains(function().line) &&
           comments.at(function().line).starts_with("# written by Stagescope");
}

bool comesFromImport(const Module& module, const Node& expression) {
    const Node* root = &expression;
    while (root->is("Attribute")) root = &root->child("value");
    if (!root->is("Name")) return false;
    const Nodes& bindings = module.scopes.of(*root).bindings;
    return bindings.empty() || std::any_of(bindings.begin(), bindings.end(),
                                           [](const Node* binding) { return binding->is("alias"); });
}

/// Whether some module's variable of this name is replaced from outside it.
bool Project::isPatched(const std::string& name) const {
    return std::any_of(modules.begin(), modules.end(), [&](const ModulePtr& module) {
        const Nodes& mentions = module->mentionsOf(name);
        return std::any_of(mentions.begin(), mentions.end(), [&](const Node* node) {
            return isText(*node) ||
                   (node->is("Attribute") && (*node)["ctx"] != "Load" && comesFromImport(*module, *node));
        });
    });
}

Meaning Project::imported(const Module& importer, const std::string& dotted, int level) const {
    Path base = importer.file.parent_path();
    for (int up = 1; up < level; ++up) base = base.parent_path();
    const std::string stem = replaced(dotted, ".", "/");
    std::vector<const Module*> found;
    for (const ModulePtr& module : modules) {
        for (const std::string& name : {stem + ".py", (stem.empty() ? "" : stem + "/") + "__init__.py"}) {
            const std::string& file = module->file.native();
            std::error_code ignored;
            // An absolute import starts above the outermost package.
            const bool isIt =
                level > 0 ? module->file == base / name
                          : file.ends_with("/" + name) &&
                                !std::filesystem::exists(
                                    file.substr(0, file.size() - name.size()) + "__init__.py", ignored);
            if (isIt) found.push_back(module.get());
        }
    }
    if (found.size() == 1) return {found.front()};
    return {.outside = found.empty() && level == 0 ? dotted : ""};
}

Meaning Project::member(const Meaning& owner, const std::string& name, int depth) const {
    if (owner.variable) return {};
    if (!owner.module) {
        // A folder without __init__.py is a package too.
        return owner.outside.empty() ? Meaning() : imported(*modules.front(), owner.outside + "." + name, 0);
    }
    const Variable* variable = owner.module->scopes.find(owner.module->syntax->module(), name);
    if (variable && !variable->bindings.empty()) return meaningOf(*owner.module, *variable, depth + 1);
    return owner.module->file.filename() == "__init__.py" ? imported(*owner.module, name, 1) : Meaning();
}

Meaning Project::meaningOf(const Module& module, const Variable& variable, int depth) const {
    if (depth > deepest || (variable.scope->is("Module") && isPatched(variable.name))) return {};
    const auto spelling = [](const Node* alias) {
        return (*alias)["asname"].empty() ? std::string(split((*alias)["name"], '.').front())
                                          : (*alias)["name"];
    };
    const bool isImport =
        !variable.bindings.empty() && !variable.shared &&
        std::all_of(variable.bindings.begin(), variable.bindings.end(), [&](const Node* binding) {
            return binding->is("alias") && spelling(binding) == spelling(variable.bindings.front()) &&
                   (*binding->parent)["module"] == (*variable.bindings.front()->parent)["module"];
        });
    if (!isImport) return {&module, &variable};
    const Node& alias = *variable.bindings.front();
    const Node& statement = *alias.parent;
    if (statement.is("Import")) return imported(module, spelling(&alias), 0);
    const int level = statement["level"].empty() ? 0 : std::stoi(statement["level"]);
    const Meaning owner = imported(module, statement["module"], level);
    if (owner.module && owner.module != &module) return member(owner, alias["name"], depth);
    return imported(module, (statement["module"].empty() ? "" : statement["module"] + ".") + alias["name"],
                    level);
}

Meaning Project::meaningOf(const Module& module, const Node& expression, int depth) const {
    if (expression.is("Name")) return meaningOf(module, module.scopes.of(expression), depth);
    if (!expression.is("Attribute")) return {};
    return member(meaningOf(module, expression.child("value"), depth + 1), expression["attr"], depth);
}

bool Project::definesMethod(const std::string& name) const {
    return std::any_of(modules.begin(), modules.end(), [&](const ModulePtr& module) {
        const Nodes& mentions = module->mentionsOf(name);
        return std::any_of(mentions.begin(), mentions.end(), [](const Node* node) {
            return isMethod(*node) || (node->is("Attribute") && (*node)["ctx"] == "Store");
        });
    });
}

std::pair<const Module*, const Node*> Project::constantValue(const Module& module,
                                                             const Node& expression) const {
    const Meaning meaning = meaningOf(module, expression);
    const Node& value = meaning.variable ? meaning.variable->onlyValue() : noNode();
    if (!value || meaning.variable->scope->is("ClassDef") ||
        meaning.module->scopes.isIntrospective(*meaning.variable->scope))
        return {};
    const auto uses = usesOf(*this, *meaning.module, *meaning.variable);
    if (!uses) return {};
    for (const auto& [user, use] : *uses) {
        if ((*use)["ctx"] != "Load" || (!value.isAny({"Constant", "Tuple"}) && !onlyReadsList(*user, *use)))
            return {};
    }
    return {meaning.module, &value};
}

std::optional<std::vector<std::string>> Project::constantList(const Module& module,
                                                              const Node& expression) const {
    if (listDepth_ > deepest) return {};
    ++listDepth_;
    std::optional<std::vector<std::string>> texts = std::vector<std::string>();
    const auto extend = [&](const std::optional<std::vector<std::string>>& more) {
        if (texts && more) texts->insert(texts->end(), more->begin(), more->end());
        if (!more) texts.reset();
    };
    if (expression.isAny({"List", "Tuple"})) {
        for (const Node* item : expression.list("elts")) {
            extend(item->is("Starred") ? constantList(module, item->child("value"))
                                       : possibleTexts(module, *item));
        }
    } else if (expression.is("BinOp") && expression["op"] == "Add") {
        for (const Node* side : expression.children) extend(constantList(module, *side));
    } else {
        const auto [home, value] = constantValue(module, expression);
        extend(value ? constantList(*home, *value) : std::nullopt);
    }
    --listDepth_;
    return texts;
}

std::optional<std::vector<std::string>> Project::possibleTexts(const Module& module,
                                                               const Node& expression) const {
    if (isText(expression)) return std::vector{expression["value"]};
    if (const auto [home, value] = constantValue(module, expression); value && isText(*value))
        return std::vector{(*value)["value"]};
    if (!expression.is("Name")) return {};
    const Variable& variable = module.scopes.of(expression);
    std::vector<std::string> texts;
    for (const Node* binding : variable.bindings) {
        const bool inLoop = binding->field == "target" && binding->parent->isAny({"For", "comprehension"}) &&
                            !variable.shared;
        const auto items = inLoop ? constantList(module, binding->parent->child("iter")) : std::nullopt;
        if (!items) return {};
        texts.insert(texts.end(), items->begin(), items->end());
    }
    return variable.bindings.empty() ? std::nullopt : std::optional(texts);
}

bool onlyReadsList(const Module& module, const Node& use) {
    static const std::set<std::string> readers = {"len",    "list",      "tuple", "set",   "frozenset",
                                                  "sorted", "enumerate", "zip",   "print", "reversed",
                                                  "min",    "max",       "any",   "all",   "sum"};
    static const std::set<std::string> methods = {"select_cols", "groupsum_daf", "multi_groupsum", "join",
                                                  "fromkeys"};
    const Node& parent = *use.parent;
    if (use.field == "iter" || parent.isAny({"BinOp", "Starred", "FormattedValue"})) return true;
    if (parent.is("Compare")) return parent["ops"] == "In" || parent["ops"] == "NotIn";
    if (parent.is("Subscript")) return use.field == "value" && parent["ctx"] == "Load";
    const Node& call = parent.is("keyword") ? *parent.parent : parent;
    const Node& callee = call.child("func");
    if (!call.is("Call") || use.field == "func") return false;
    return methods.contains(methodOf(call)) ||
           (module.scopes.isBuiltin(callee) && readers.contains(callee["id"])) ||
           (callee["id"] == "Daf" && parent["arg"] == "cols") || parent["arg"] == "include_cols" ||
           callee["id"] == "_presummed";
}

}  // namespace stagescope::advice
