#include "model/advice/code/effects.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/text.h"

namespace stagescope::advice {
namespace {

std::set<std::string, std::less<>> wordsOf(std::string_view text) {
    const auto words = split(text, ' ');
    return {words.begin(), words.end()};
}

const auto pureBuiltins = wordsOf(
    "abs all any bool chr dict divmod enumerate filter float format frozenset int isinstance len list map "
    "max min ord pow range "
    "repr reversed round set sorted str sum tuple type zip ValueError KeyError RuntimeError TypeError "
    "Exception");
const auto outputBuiltins = wordsOf("print open next iter");
const auto pureLibraries = wordsOf("math statistics re decimal fractions collections string");
const auto outputLibraries = wordsOf("os json csv time datetime logging pathlib");
const auto tableReaders = wordsOf(
    "col col_to_la columns num_rows num_cols shape select_where select_by_dict select_record select_cols "
    "split_where groupby "
    "groupsum_daf to_value to_lod to_dict to_list to_md irow_la iter_dict join keys valuecounts_for_colname "
    "daf_sum copy");
const auto otherReaders = wordsOf(
    "get items values count index format lower upper strip lstrip rstrip split startswith endswith replace "
    "isdigit isalpha title "
    "zfill most_common");
const auto outputMethods =
    wordsOf("to_csv_file to_csv_buff write writerow writerows write_text info debug warning error");
const auto tableGrowers = wordsOf("append record_append extend");
const auto containerChangers =
    wordsOf("append extend add update setdefault insert pop remove discard clear sort reverse");
const auto takeFunctions = wordsOf("select_where split_where map filter defaultdict sub");
const auto ourHelpers = wordsOf("_index_by _presummed _left_join_all");
const auto unseenMethods = wordsOf(
    "__getitem__ __getattr__ __getattribute__ __iter__ __next__ __eq__ __ne__ __lt__ __le__ __gt__ __ge__ "
    "__hash__ __len__ __bool__ "
    "__contains__ __str__ __repr__ __format__ __add__ __radd__ __missing__ __del__");

class Checker {
public:
    enum class Mode {
        Pure,
        Output,
        OnlyChanges,  // for code that runs with no call to be seen; calls that cannot be followed are let
                      // pass
    };

    Checker(const Project& project, Mode mode, Nodes region)
        : project_(project), mode_(mode), region_(std::move(region)) {}

    std::string check(const Module& module, const Node& code, bool followed = false) {
        for (const Node* node : code.all()) {
            const std::string why = whyNot(module, *node, followed);
            if (why.empty()) continue;
            return why.starts_with("at ")
                       ? why
                       : fmt::format("at {}:{}, {}", module.file.filename().string(), node->line, why);
        }
        return {};
    }

private:
    std::string whyNot(const Module& module, const Node& node, bool followed) {
        const bool stores = !node["ctx"].empty() && node["ctx"] != "Load";
        if (node.is("Call")) return whyNotCall(module, node);
        if (node.is("Subscript") && stores && freshKind(module, node.child("value")) != Fresh::Container)
            return "an item of " + module.text(node.child("value")) + " is changed";
        if (node.is("Attribute") && stores &&
            (mode_ != Mode::OnlyChanges || node.child("value")["id"] != "self"))
            return module.text(node) + " is changed";
        if (node.is("AugAssign") && mayChangeInPlace(module, node))
            return module.text(node.child("target")) + " may be changed in place";
        if (node.is("Name") && !stores && node.field != "func")
            return follow(project_.meaningOf(module, node));
        if (mode_ == Mode::OnlyChanges) return {};
        if (node.isAny({"Global", "Nonlocal", "Await", "AsyncFor", "AsyncWith", "Import", "ImportFrom",
                        "ClassDef"}) ||
            (node.isAny({"Yield", "YieldFrom"}) && !followed) ||
            (node.is("With") && !node.child("items").child("context_expr").is("Call"))) {
            return "other code may run or other variables change";
        }
        return node.is("NamedExpr") && mode_ == Mode::Pure ? "a variable is assigned" : "";
    }

    std::string follow(const Meaning& meaning) {
        const Node& function = meaning.function();
        if (!function || ourHelpers.contains(function["name"]) || !followed_.insert(&function).second)
            return {};
        for (const Node* statement : function.list("body")) {
            if (std::string why = check(*meaning.module, *statement, true); !why.empty()) return why;
        }
        return {};
    }

    std::string whyNotCall(const Module& module, const Node& call) {
        const Node& callee = call.child("func");
        const Meaning meaning = project_.meaningOf(module, callee);
        if (meaning.function()) return follow(meaning);
        const std::string& name = callee.is("Name") ? callee["id"] : callee["attr"];
        const bool isMethod = callee.is("Attribute") && meaning.outside.empty();
        if (isMethod && (tableGrowers.contains(name) || containerChangers.contains(name))) {
            const Fresh kind = freshKind(module, receiverOf(call));
            if (kind == Fresh::Container || (kind == Fresh::Table && tableGrowers.contains(name))) return {};
            return module.text(callee) + "() may change a table or one of its rows";
        }
        const bool known = !hasUnpackedKeywords(call) && callsOnlyKnownFunctions(module, call, name) &&
                           (isMethod ? isHarmlessMethod(name) : isHarmlessFunction(module, callee, meaning));
        const bool looksLikeChange = name.starts_with("set_") || name.starts_with("insert_") ||
                                     name.starts_with("assign_") || name.starts_with("apply") ||
                                     name.starts_with("sort_") || name.starts_with("remove_") ||
                                     name == "concat";
        if (known || (mode_ == Mode::OnlyChanges && !(isMethod && looksLikeChange))) return {};
        return fmt::format("{}() {}", module.text(callee),
                           mode_ == Mode::Pure ? "may have effects" : "may change a table");
    }

    static bool hasUnpackedKeywords(const Node& call) {
        const Nodes keywords = call.list("keywords");
        return std::any_of(keywords.begin(), keywords.end(), [](const Node* keyword) {
            return (*keyword)["arg"].empty() || (*keyword)["arg"] == "inplace" ||
                   (*keyword)["arg"].ends_with("hook") || (*keyword)["arg"] == "default";
        });
    }

    /// A function that is passed on will be called, so it must be one that is checked too.
    bool callsOnlyKnownFunctions(const Module& module, const Node& call, const std::string& name) {
        const Node& passed = takeFunctions.contains(name) ? argumentOf(call, name == "sub" ? 1 : 0, "where")
                                                          : argumentOf(call, 99, "key");
        const Meaning meaning = project_.meaningOf(module, passed);
        return !passed || passed.isAny({"Lambda", "Constant"}) ||
               (meaning.function() && follow(meaning).empty()) ||
               (module.scopes.isBuiltin(passed) && pureBuiltins.contains(passed["id"]));
    }

    [[nodiscard]] bool isHarmlessMethod(const std::string& name) const {
        return (tableReaders.contains(name) || otherReaders.contains(name) ||
                (mode_ != Mode::Pure && outputMethods.contains(name))) &&
               !project_.definesMethod(name);
    }

    [[nodiscard]] bool isHarmlessFunction(const Module& module, const Node& callee,
                                          const Meaning& meaning) const {
        const bool mayWrite = mode_ != Mode::Pure;
        if (module.scopes.isBuiltin(callee))
            return pureBuiltins.contains(callee["id"]) || (mayWrite && outputBuiltins.contains(callee["id"]));
        if (meaning.variable) return meaning.variable->onlyValue().child("func")["id"] == "_index_by";
        const std::string_view library = split(meaning.outside, '.').front();
        return pureLibraries.contains(library) || meaning.outside == "os.path.join" ||
               meaning.outside == "pathlib.Path" || (mayWrite && outputLibraries.contains(library)) ||
               isDaf(meaning) || (mayWrite && meaning.outside == "daffodil.daf.Daf.from_csv");
    }

    static bool isDaf(const Meaning& meaning) { return meaning.outside == "daffodil.daf.Daf"; }

    enum class Fresh { No, Container, Table };

    [[nodiscard]] Fresh kindOfValue(const Module& module, const Node& value) const {
        if (value.isAny({"List", "Dict", "Set", "ListComp", "DictComp", "SetComp"})) return Fresh::Container;
        const Node& callee = value.child("func");
        const Meaning meaning = project_.meaningOf(module, callee);
        const bool builds = module.scopes.isBuiltin(callee) &&
                            (callee["id"] == "dict" || callee["id"] == "list" || callee["id"] == "set");
        if (builds || meaning.outside == "collections.Counter" ||
            meaning.outside == "collections.defaultdict")
            return Fresh::Container;
        const Node& rows = argumentOf(value, 0, "lol");
        const bool sharesNothing = (!rows || rows.isAny({"List", "ListComp"})) &&
                                   !argumentOf(value, 1, "hd") && !argumentOf(value, 2, "kd");
        return isDaf(meaning) && sharesNothing && !hasUnpackedArguments(value) ? Fresh::Table : Fresh::No;
    }

    /// What the name holds, if it is an object that the code made and that cannot have become part of a
    /// table.
    [[nodiscard]] Fresh freshKind(const Module& module, const Node& name) const {
        if (!name.is("Name")) return Fresh::No;
        const Variable& variable = module.scopes.of(name);
        const Node& value = variable.onlyValue();
        const Fresh kind = value ? kindOfValue(module, value) : Fresh::No;
        if (kind == Fresh::No || variable.scope != &scopeOf(statementOf(name))) return Fresh::No;
        // What is made in the region, or in a function that it calls, is newer than the tables.
        const auto holds = [](const Node& node) {
            return [&node](const Node* statement) { return statement->contains(node); };
        };
        if (region_.empty() || !variable.scope->contains(*region_.front()) ||
            std::any_of(region_.begin(), region_.end(), holds(value)))
            return kind;

        std::size_t horizon = region_.back()->end;
        for (const Node* outer = region_.back(); outer != variable.scope; outer = outer->parent) {
            if (isLoop(*outer)) horizon = outer->end;
        }
        const bool contained =
            std::all_of(variable.loads.begin(), variable.loads.end(), [&](const Node* use) {
                if (use->begin >= horizon && &scopeOf(*use) == variable.scope) return true;
                const std::string& method = methodOf(callOn(*use));
                if (kind == Fresh::Container && (!method.empty() || use->field == "target" ||
                                                 (use->parent->is("Subscript") && use->field == "value")))
                    return true;
                // A table's append() returns the table, and most of its other methods share its rows.
                if (tableGrowers.contains(method)) return callOn(*use).parent->is("Expr");
                return method == "select_record" || method == "col" || use->field == "comparators" ||
                       use->parent->child("func")["id"] == "len";
            });
        return contained ? kind : Fresh::No;
    }

    [[nodiscard]] bool mayChangeInPlace(const Module& module, const Node& assignment) const {
        const Node& target = assignment.child("target");
        const Node& value = assignment.child("value");
        if (!target.is("Name")) return value.isAny({"List", "ListComp", "Tuple"});
        const auto& bindings = module.scopes.of(target).bindings;
        const bool neverAList = std::all_of(bindings.begin(), bindings.end(), [](const Node* binding) {
            return binding->parent->is("AugAssign") ||
                   (assignedName(*binding->parent) &&
                    binding->parent->child("value").isAny({"Constant", "JoinedStr"}));
        });
        const bool addsNumber = assignment["op"] != "Mult" && value.is("Constant") && !isText(value);
        return !neverAList && !addsNumber && freshKind(module, target) != Fresh::Container;
    }

    const Project& project_;
    Mode mode_;
    Nodes region_;
    std::set<const Node*> followed_;
};

/// Generators, properties and operators run where no call is written.
std::string whyUnseenCodeMayChangeTables(const Project& project, const Node& scope) {
    Checker checker(project, Checker::Mode::OnlyChanges, {});
    for (const ModulePtr& module : project.modules) {
        for (const Node& node : module->syntax->nodes) {
            const Node* unseen = nullptr;
            if (node.isAny({"Yield", "YieldFrom"}) && &scopeOf(node) != &scope) unseen = &scopeOf(node);
            if (node.is("GeneratorExp") ||
                (node.is("Lambda") &&
                 (node.parent->child("func")["id"] == "map" || node.parent->child("func")["id"] == "filter")))
                unseen = &node;
            if (node.isFunction() && node.parent->is("ClassDef") &&
                (unseenMethods.contains(node["name"]) ||
                 module->text(node.child("decorator_list")).ends_with("property"))) {
                unseen = &node;
            }
            if (std::string why = unseen ? checker.check(*module, *unseen, true) : ""; !why.empty())
                return why + ", in code that can run without a call";
        }
    }
    return {};
}

}  // namespace

std::string whyTablesMayChange(const Project& project, const Module& module, const Nodes& statements) {
    Checker checker(project, Checker::Mode::Output, statements);
    for (const Node* statement : statements) {
        if (std::string why = checker.check(module, *statement); !why.empty()) return why;
    }
    return whyUnseenCodeMayChangeTables(project, scopeOf(*statements.front()));
}

std::string whyNotPure(const Project& project, const Module& module, const Node& expression) {
    // Even an object of its own may be shared with the next test, so a test may change nothing at all.
    const bool changesOwn = anyIn(expression, [](const Node& node) {
        return containerChangers.contains(methodOf(node)) || tableGrowers.contains(methodOf(node));
    });
    if (changesOwn)
        return fmt::format("at {}:{}, the test changes something", module.file.filename().string(),
                           expression.line);
    const std::string why = Checker(project, Checker::Mode::Pure, {&expression}).check(module, expression);
    return why.empty() ? whyUnseenCodeMayChangeTables(project, scopeOf(expression)) : why;
}

}  // namespace stagescope::advice
