#include "model/python/effects/purity.h"

#include "model/base/word_lists.h"
#include "model/python/imports.h"

namespace stagescope::python {
namespace {

bool isReadingMethod(const Node& call) {
    constexpr std::string_view methods =
        "abs agg all any argmax argmin argsort astype between clip contains copy corr count cov cumsum "
        "describe "
        "diff dot drop drop_duplicates dropna duplicated endswith fillna first flatten format get get_group "
        "groupby head idxmax idxmin index isin isna isnull items iterrows itertuples join keys last lower "
        "map "
        "max mean median merge min mode nlargest notna notnull nsmallest nunique pivot pivot_table prod "
        "quantile rank reindex rename replace reset_index reshape rolling round set_index shift size "
        "sort_index "
        "sort_values split startswith std strftime strip sum tail to_dict to_list to_numpy tolist transpose "
        "unique upper value_counts values var";
    return isAmong(methodOf(call), methods) && !keywordArgument(call, "inplace");
}

bool isSteadyLibraryCall(const std::string& dotted) {
    const std::vector<std::string_view> words = split(dotted, '.');
    const auto actsOrVaries = [](std::string_view word) {
        return isAmong(word, "random rvs now today empty put copyto fill_diagonal to_pickle testing") ||
               word.starts_with("save") || word.starts_with("set") || word.starts_with("read_sql") ||
               word.ends_with("Writer");
    };
    return (isAmong(words.front(), "numpy pandas math statistics") || dotted == "re.compile" ||
            dotted == "datetime.datetime.strptime") &&
           std::ranges::none_of(words, actsOrVaries);
}

}  // namespace

bool onlyWorksOutValue(const Code& expression) {
    return !anyIn(*expression, [&](const Node& node) {
        if (!node.is("Call")) return node.isAny({"NamedExpr", "Await", "Yield", "YieldFrom"});
        const std::string dotted = importedName(*expression.module, node.child("func"));
        const bool isOfModule =
            !dotted.empty() && node.child("func").child("value").isAny({"Name", "Attribute"});
        if (isSteadyLibraryCall(dotted)) return false;
        if (isOfModule) return true;
        return !isReadingMethod(node) &&
               !callsBuiltin(expression.at(node),
                             {"abs",    "all",  "any", "dict",  "float", "frozenset", "int",
                              "len",    "list", "max", "min",   "range", "round",     "set",
                              "sorted", "str",  "sum", "tuple", "zip",   "enumerate"});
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
        return part != load && part->field == "func" && !isReadingMethod(*part->parent);
    });
}

}  // namespace stagescope::python
