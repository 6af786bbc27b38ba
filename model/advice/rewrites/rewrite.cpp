#include "model/advice/rewrites/rewrite.h"

#include <algorithm>

#include "model/base/text.h"

namespace stagescope::advice {

std::string Remark::sentence(const Path& base) const {
    const std::string place =
        std::filesystem::proximate(file, base).string() + (line > 0 ? ":" + std::to_string(line) : "");
    return place + (applied ? ": " : ": left as it is: ") + text + (key.empty() ? "." : " (" + key + ").");
}

bool Workbench::callsDaf(const Node& node, const std::string& method) const {
    return node.is("Call") && methodOf(node) == method && !hasUnpackedArguments(node) &&
           !project.definesMethod(method);
}

std::string Workbench::unusedName(const std::string& wish) const {
    std::string base = wish;
    std::replace_if(
        base.begin(), base.end(), [](char c) { return std::isalnum(static_cast<unsigned char>(c)) == 0; },
        '_');
    std::set<std::string> used;
    for (const Node& node : module.syntax->nodes)
        used.insert({node["id"], node["arg"], node["name"], node["asname"]});
    std::string name = base;
    for (int number = 2; used.contains(name); ++number) name = base + "_" + std::to_string(number);
    return name;
}

bool Workbench::addHelper(Change& change, const std::string& name, const std::string& definition) const {
    const Node& top = module.syntax->module();
    const auto isBound = [&](const std::string& word) {
        return module.scopes.find(top, word) && !module.scopes.find(top, word)->bindings.empty();
    };
    for (const char* builtin :
         {"type", "len", "any", "all", "set", "list", "dict", "str", "int", "float", "bool", "zip", "map",
          "open", "isinstance", "next", "OSError", "ValueError"}) {
        if (isBound(builtin) && definition.find(builtin) != std::string::npos) return false;
    }
    if (unusedName(name) != name) return Meaning{&module, module.scopes.find(top, name)}.isHelper();
    const auto isPreamble = [](const Node* statement) {
        return statement->isAny({"Import", "ImportFrom"}) ||
               (statement->is("Expr") && isText(statement->child("value")));
    };
    const auto first = std::find_if_not(top.children.begin(), top.children.end(), isPreamble);
    if (module.scopes.hasStarImport || !layout.standsAlone(**first)) return false;
    const std::string code = usualQuote(module) == '"' ? replaced(definition, "'", "\"") : definition;
    const std::size_t at =
        first == top.children.begin() ? layout.beginOf(**first) : layout.endOf(**(first - 1));
    const bool roomAfter = (*first)->isFunction() || (*first)->is("ClassDef");
    change.insert(
        change.begin(),
        {at, at, first == top.children.begin() ? code + "\n\n" : "\n\n" + code + (roomAfter ? "" : "\n")});
    return true;
}

std::string Workbench::whyNoRoomBefore(const Node& statement) const {
    const Node& scope = scopeOf(statement);
    if (scope.is("ClassDef") || module.scopes.isIntrospective(scope))
        return "a new variable here could be seen by locals() or as an attribute";
    return layout.standsAlone(statement) ? "" : "the statement shares its line with another";
}

std::string Workbench::whyNotSteady(const Node& expression, const Nodes& statements) const {
    for (const Node* node : expression.all()) {
        if (!node->isAny({"Name", "Constant", "List", "Tuple", "Starred"}) &&
            !(node->is("Attribute") && project.meaningOf(module, *node).variable)) {
            return module.text(expression) + " is worked out each time";
        }
        if (!node->is("Name")) continue;
        const Variable& variable = module.scopes.of(*node);
        const bool rebound = std::any_of(statements.begin(), statements.end(), [&](const Node* statement) {
            return variable.isBoundIn(*statement);
        });
        const bool isGlobal = variable.scope->is("Module") && !scopeOf(*statements.front()).is("Module") &&
                              variable.bindings.size() == 1 &&
                              statementOf(*variable.bindings.front()).parent == variable.scope;
        if (rebound || variable.shared) return variable.name + " is assigned meanwhile";
        if (!isGlobal && !isBoundBefore(variable, *statements.front()))
            return variable.name + " may have no value yet";
    }
    return {};
}

std::pair<Nodes, Nodes> spanOfCalls(const Node& first, const std::function<bool(const Node&)>& belongs,
                                    const std::function<bool(const Nodes&)>& fits) {
    Nodes accepted;
    Nodes calls;
    Nodes tried;
    for (const Node* statement = &first; *statement; statement = &nextStatement(*statement)) {
        tried.push_back(statement);
        Nodes found = statement->all();
        std::erase_if(found, [&](const Node* node) {
            return !belongs(*node) || &scopeOf(statementOf(*node)) != &scopeOf(first) ||
                   !runsWithItsStatement(*node);
        });
        if (found.empty()) continue;
        if (!fits(tried)) break;
        accepted = tried;
        calls.insert(calls.end(), found.begin(), found.end());
    }
    return {accepted, calls};
}

Edit passingFirst(const Module& module, const Node& call, const std::string& function) {
    const Node& callee = call.child("func");
    const char next = module.syntax->source[callee.end + 1];
    return {callee.begin, callee.end + 1,
            function + "(" + module.text(receiverOf(call)) + (next == '\n' || next == '\r' ? "," : ", ")};
}

bool feedsOnly(const Module& module, const Node& statement, const Node& reader) {
    const Node& name = assignedName(statement);
    const Node& next = nextStatement(statement);
    if (!name || !statement.is("Assign") || !reader.is("Name") || !next.contains(reader)) return false;
    const Variable& variable = module.scopes.of(name);
    if (&module.scopes.of(reader) != &variable || variable.shared ||
        module.scopes.isIntrospective(*variable.scope))
        return false;
    const auto readsInNext = std::count_if(variable.loads.begin(), variable.loads.end(),
                                           [&](const Node* load) { return next.contains(*load); });
    if (assignedName(next)["id"] != variable.name)
        return variable.scope->isFunction() && variable.loads.size() == 1;
    // If the second fails, a handler or a closure could see the first's result.
    for (const Node* outer = &statement; outer != variable.scope; outer = outer->parent) {
        if (outer->isAny({"Try", "TryStar", "With"})) return false;
    }
    return readsInNext == 1 && !variable.captured;
}

bool runsWithItsStatement(const Node& node) {
    for (const Node* outer = &node; outer != &statementOf(node); outer = outer->parent) {
        if (outer->isAny({"Lambda", "JoinedStr"}) || (outer->is("GeneratorExp") && !isConsumedAtOnce(*outer)))
            return false;
    }
    return true;
}

}  // namespace stagescope::advice
