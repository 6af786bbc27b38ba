#include "model/python/effects/purity.h"

#include "model/base/word_lists.h"
#include "model/python/imports.h"

namespace stagescope::python {
namespace {

bool isReadingMethod(const Node& call) {
    constexpr std::string_view methods =
        "abs agg all any argmax argmin argsort astype between clip contains copy corr count cov cumsum "
        "describe diff dot drop drop_duplicates dropna duplicated endswith fillna first flatten format get "
        "get_group group groupby head idxmax idxmin index isin isna isnull items iterrows itertuples join "
        "keys last lower map max mean median merge min mode nlargest notna notnull nsmallest nunique pivot "
        "pivot_table prod quantile rank reindex rename replace reset_index reshape rolling round set_index "
        "shift size sort_index sort_values split startswith std strftime strip sum tail to_dict to_list "
        "to_numpy tolist transpose unique upper value_counts values var";
    const bool mayTakeFromQueue = methodOf(call) == "get" && !call.child("args");
    return isAmong(methodOf(call), methods) && !mayTakeFromQueue && !keywordArgument(call, "inplace");
}

bool isSteadyLibraryCall(const std::string& dotted) {
    const std::vector<std::string_view> words = split(dotted, '.');
    const auto actsOrVaries = [](std::string_view word) {
        return isAmong(word, "random rvs now today empty put copyto fill_diagonal to_pickle testing") ||
               word.starts_with("save") || word.starts_with("set") || word.starts_with("read_sql") ||
               word.ends_with("Writer");
    };
    return (isAmong(words.front(), "numpy pandas math statistics re difflib unicodedata hashlib") ||
            isAmong(dotted,
                    "datetime.datetime.strptime datetime.datetime.fromisoformat dateutil.parser.parse "
                    "json.loads json.dumps")) &&
           std::ranges::none_of(words, actsOrVaries);
}

/// Statements of the module itself may still prepare it, above the function and outside any loop.
bool isSettledGlobal(const Code& name) {
    const Variable& variable = name.variable();
    const auto mayChangeIt = [&](const Node* load) {
        return (load->begin > name->begin || functionAround(*load) || !loopsAround(*load).empty()) &&
               mayChangeObject(name.at(statementOf(*load)), variable);
    };
    if (!importedName(*name.module, *name).empty() || variable.bindings.empty()) return true;
    return variable.bindings.size() == 1 && !variable.shared &&
           loopsAround(*variable.bindings.front()).empty() &&
           std::ranges::none_of(variable.loads, mayChangeIt);
}

bool restsOnArgumentsAlone(Program& program, const Code& function, std::set<const Node*>& seen) {
    if (!seen.insert(function.node).second) return true;
    return !showsEffects(function) && !anyIn(*function, [&](const Node& node) {
        const Code code = function.at(node);
        if (node.is("Name")) return !function->contains(*code.variable().scope) && !isSettledGlobal(code);
        if (!node.is("Call")) return node.isAny({"Await", "Yield", "YieldFrom"});
        const Code callee = code.child("func");
        if (const Code own = program.functionNamedBy(callee))
            return !restsOnArgumentsAlone(program, own, seen);
        if (!importedName(*code.module, *callee).empty()) return !isHarmlessCall(code);
        return callee->is("Name") && (!code.module->scopes.isBuiltin(*callee) ||
                                      callsBuiltin(code, {"open", "input", "id", "eval", "exec"}));
    });
}

}  // namespace

bool restsOnArgumentsAlone(Program& program, const Code& function) {
    std::set<const Node*> seen;
    return restsOnArgumentsAlone(program, function, seen);
}

bool isHarmlessCall(const Code& call) {
    const std::string dotted = importedName(*call.module, call->child("func"));
    if (!dotted.empty()) return isSteadyLibraryCall(dotted);
    return isReadingMethod(*call) ||
           callsBuiltin(call, {"abs", "all",    "any",  "dict", "enumerate", "float", "frozenset",
                               "int", "len",    "list", "max",  "min",       "range", "round",
                               "set", "sorted", "str",  "sum",  "tuple",     "zip"});
}

bool onlyWorksOutValue(const Code& expression) {
    const auto isFunction = [](const Node* binding) { return binding->isFunction(); };
    return !anyIn(*expression, [&](const Node& node) {
        if (node.is("Name")) return std::ranges::any_of(expression.at(node).variable().bindings, isFunction);
        return node.is("Call") ? !isHarmlessCall(expression.at(node))
                               : node.isAny({"NamedExpr", "Await", "Yield", "YieldFrom"});
    });
}

bool showsEffects(const Code& function) {
    return anyIn(*function, [&](const Node& node) {
        const Node& changed = node.is("Expr") ? receiverOf(node.child("value")) : noNode();
        const bool changesOwn =
            changed.is("Name") && function->contains(*function.at(changed).variable().scope);
        return node.isAny({"Global", "Nonlocal"}) || callsBuiltin(function.at(node), {"print", "next"}) ||
               (node.is("Expr") && node.child("value").is("Call") && !changesOwn) ||
               lastNameOf(node) == "random";
    });
}

bool mayChangeObject(const Code& code, const Variable& variable) {
    return std::ranges::any_of(variable.loads, [&](const Node* load) {
        if (!code->contains(*load)) return false;
        const Node* part = load;
        for (; part->field == "value" && part->parent->isAny({"Attribute", "Subscript"});
             part = part->parent) {
            if ((*part->parent)["ctx"] != "Load") return true;
        }
        const Code call = code.at(*part->parent);
        if (part == load && load->field == "args" && call->parent->is("Expr"))
            return !callsBuiltin(call, {"print"}) && !isAmong(methodOf(*call), "append extend add write");
        return part != load && part->field == "func" && !isReadingMethod(*part->parent);
    });
}

}  // namespace stagescope::python
