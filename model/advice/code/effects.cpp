#include "model/advice/code/effects.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/advice/code/ownership.h"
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
    "daf_sum copy irow iloc icol icol_to_la select_first_row_by_dict select_irows select_krows "
    "multi_groupsum");
const auto otherReaders = wordsOf(
    "get items values count index format lower upper strip lstrip rstrip split startswith endswith replace "
    "isdigit isalpha title "
    "zfill most_common isnumeric isalnum isspace islower isupper casefold capitalize find rfind partition "
    "rsplit removeprefix removesuffix");
const auto outputMethods =
    wordsOf("to_csv_file to_csv_buff write writerow writerows write_text info debug warning error");
const auto changePrefixes = wordsOf(
    "set_ insert_ assign_ apply sort_ remove_ update_ delete_ drop_ rename_ alter_ annotate_ attach_ "
    "force_ concat flatten find_replace replace_in __set __del __iadd");
const auto lazyBuiltins = wordsOf("map filter iter zip enumerate reversed open");
const auto takeFunctions = wordsOf("select_where split_where map filter defaultdict sub");
const auto unseenMethods = wordsOf(
    "__getitem__ __getattr__ __getattribute__ __iter__ __next__ __eq__ __ne__ __lt__ __le__ __gt__ __ge__ "
    "__hash__ __len__ __bool__ "
    "__contains__ __str__ __repr__ __format__ __add__ __radd__ __missing__ __del__");

class Checker {
public:
    enum class Mode {
        Pure,
        Output,
        OnlyChanges,  // for code that runs with no call to be seen; it may call any library
    };

    Checker(const Project& project, Mode mode, Nodes region)
        : project_(project), mode_(mode), ownership_(project, std::move(region)) {}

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
        if (node.is("Subscript") && stores &&
            ownership_.of(module, node.child("value")) != Ownership::Kind::Container)
            return "an item of " + module.text(node.child("value")) + " is changed";
        if (node.is("Attribute") && stores &&
            (mode_ != Mode::OnlyChanges || node.child("value")["id"] != "self"))
            return module.text(node) + " is changed";
        if (node.is("AugAssign") && ownership_.mayChangeInPlace(module, node))
            return module.text(node.child("target")) + " may be changed in place";
        if (node.is("Name") && mode_ == Mode::Pure && changesAsItIsRead(module, node))
            return "reading " + node["id"] + " may change it";
        if (node.is("Name") && !stores && node.field != "func")
            return follow(project_.meaningOf(module, node));
        if (node.is("Attribute") && !stores && node.field != "func") return whyNotAttribute(module, node);
        if (mode_ == Mode::OnlyChanges) return {};
        if (node.isAny({"Global", "Nonlocal", "Await", "AsyncFor", "AsyncWith", "Import", "ImportFrom",
                        "ClassDef"}) ||
            (node.isAny({"Yield", "YieldFrom"}) && !followed) ||
            (node.is("With") && !node.child("items").child("context_expr").is("Call"))) {
            return "other code may run or other variables change";
        }
        return node.is("NamedExpr") && mode_ == Mode::Pure ? "a variable is assigned" : "";
    }

    /// An iterator is used up, and a defaultdict gains keys.
    [[nodiscard]] bool changesAsItIsRead(const Module& module, const Node& name) const {
        const Meaning meaning = project_.meaningOf(module, name);
        const Nodes bindings = meaning.variable ? meaning.variable->bindings : Nodes();
        return std::any_of(bindings.begin(), bindings.end(), [&](const Node* binding) {
            const Node& value =
                binding->parent->child(binding->parent->is("withitem") ? "context_expr" : "value");
            const Meaning maker = project_.meaningOf(*meaning.module, value.child("func"));
            return value.is("GeneratorExp") || lazyBuiltins.contains(value.child("func")["id"]) ||
                   maker.outside.starts_with("itertools.") ||
                   (maker.outside == "collections.defaultdict" && name.parent->is("Subscript")) ||
                   anyIn(maker.function(),
                         [](const Node& node) { return node.isAny({"Yield", "YieldFrom"}); });
        });
    }

    /// It may be a property, or a function or bound method that something else will call.
    std::string whyNotAttribute(const Module& module, const Node& attribute) {
        if (const Meaning meaning = project_.meaningOf(module, attribute); meaning.function())
            return follow(meaning);
        if (isChange(attribute["attr"]) && mode_ == Mode::OnlyChanges)
            return module.text(attribute) + " may change a table";
        return followMethods(attribute["attr"]);
    }

    static bool isChange(const std::string& method) {
        return growsTable(method) || changesContainer(method) ||
               std::any_of(changePrefixes.begin(), changePrefixes.end(),
                           [&](const std::string& prefix) { return method.starts_with(prefix); });
    }

    std::string follow(const Meaning& meaning) {
        const bool onlyReads = meaning.isHelper() && meaning.function()["name"] != "_append_keyed";
        return meaning.function() && !onlyReads ? follow(*meaning.module, meaning.function()) : "";
    }

    std::string follow(const Module& module, const Node& function) {
        if (!followed_.insert(&function).second) return {};
        for (const Node* statement : function.list("body")) {
            if (std::string why = check(module, *statement, true); !why.empty()) return why;
        }
        return {};
    }

    /// The class of an object is not known, so this follows every method of that name.
    std::string followMethods(const std::string& name) {
        for (const ModulePtr& module : project_.modules) {
            for (const Node* node : module->mentionsOf(name)) {
                if (std::string why = isMethod(*node) ? follow(*module, *node) : ""; !why.empty()) return why;
            }
        }
        return {};
    }

    std::string whyNotCall(const Module& module, const Node& call) {
        const Node& callee = call.child("func");
        const Meaning meaning = project_.meaningOf(module, callee);
        if (meaning.function()) return follow(meaning);
        const std::string& name = callee.is("Name") ? callee["id"] : callee["attr"];
        const bool onObject = callee.is("Attribute") && meaning.outside.empty();
        if (onObject && (growsTable(name) || changesContainer(name))) {
            const auto kind = ownership_.of(module, receiverOf(call));
            if (kind == Ownership::Kind::Container || (kind == Ownership::Kind::Table && growsTable(name)))
                return {};
            return module.text(callee) + "() may change a table or one of its rows";
        }
        if (!hasUnpackedKeywords(call) && callsOnlyKnownFunctions(module, call, name) &&
            (onObject ? isHarmlessMethod(name) : isHarmlessFunction(module, callee, meaning)))
            return {};
        if (mode_ == Mode::OnlyChanges && !(onObject && isChange(name))) {
            if (onObject && !meaning.variable) return followMethods(name);
            if (const auto why = followLoosely(module, call, meaning)) return *why;
        }
        return fmt::format("{}() {}", module.text(callee),
                           mode_ == Mode::Pure ? "may have effects" : "may change a table");
    }

    /// Takes a library to change only what it is given, and a decorator to keep its function's effects. None
    /// if the callee could be anything.
    std::optional<std::string> followLoosely(const Module& module, const Node& call, const Meaning& meaning) {
        if (!meaning.outside.empty() || module.scopes.isBuiltin(call.child("func"))) {
            const bool getsRows = anyIn(call, [](const Node& node) { return node["attr"] == "lol"; });
            return getsRows ? std::nullopt : std::optional("");
        }
        const Node& definition = meaning.variable && meaning.variable->bindings.size() == 1
                                     ? *meaning.variable->bindings.front()
                                     : noNode();
        if (definition.is("ClassDef")) return followMethods("__init__");
        return definition.isFunction() ? std::optional(follow(*meaning.module, definition)) : std::nullopt;
    }

    static bool hasUnpackedKeywords(const Node& call) {
        const Nodes keywords = call.list("keywords");
        return std::any_of(keywords.begin(), keywords.end(), [](const Node* keyword) {
            return (*keyword)["arg"].empty() || (*keyword)["arg"] == "inplace" ||
                   (*keyword)["arg"].ends_with("hook") || (*keyword)["arg"] == "default";
        });
    }

    /// A function that is passed on will be called, so it must be one that is checked too.
    [[nodiscard]] bool callsOnlyKnownFunctions(const Module& module, const Node& call,
                                               const std::string& name) const {
        const Node& passed = takeFunctions.contains(name) ? argumentOf(call, name == "sub" ? 1 : 0, "where")
                                                          : argumentOf(call, 99, "key");
        const Meaning meaning = project_.meaningOf(module, passed);
        return !passed || passed.isAny({"Lambda", "Constant"}) || meaning.function() ||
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
        if (meaning.variable)
            return project_.meaningOf(*meaning.module, meaning.variable->onlyValue().child("func"))
                .isHelper();
        const std::string_view library = split(meaning.outside, '.').front();
        return pureLibraries.contains(library) || meaning.outside == "os.path.join" ||
               meaning.outside == "pathlib.Path" || (mayWrite && outputLibraries.contains(library)) ||
               meaning.outside == "daffodil.daf.Daf" ||
               (mayWrite && meaning.outside == "daffodil.daf.Daf.from_csv");
    }

    const Project& project_;
    Mode mode_;
    Ownership ownership_;
    std::set<const Node*> followed_;
};

/// The code that this node leaves to be run later by iteration, an operator or a missing key; null if none.
const Node* deferredBy(const Project& project, const Module& module, const Node& node) {
    if (node.isAny({"Yield", "YieldFrom"})) return &scopeOf(node);
    if (node.isFunction())
        return node.parent->is("ClassDef") && unseenMethods.contains(node["name"]) ? &node : nullptr;
    if (isConsumedAtOnce(node)) return nullptr;
    if (node.is("GeneratorExp")) return &node;
    if (!node.is("Call")) return nullptr;
    const std::string& name = node.child("func")["id"];
    const std::string outside = project.meaningOf(module, node.child("func")).outside;
    return name == "map" || name == "filter" || name == "iter" || outside == "collections.defaultdict" ||
                   outside.starts_with("itertools.")
               ? &node
               : nullptr;
}

std::string whyUnseenCodeMayChangeTables(const Project& project, const Node& scope) {
    Checker checker(project, Checker::Mode::OnlyChanges, {});
    for (const ModulePtr& module : project.modules) {
        for (const Node& node : module->syntax->nodes) {
            const Node* unseen = deferredBy(project, *module, node);
            if (std::string why = unseen && unseen != &scope ? checker.check(*module, *unseen, true) : "";
                !why.empty())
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
        return changesContainer(methodOf(node)) || growsTable(methodOf(node));
    });
    if (changesOwn)
        return fmt::format("at {}:{}, the test changes something", module.file.filename().string(),
                           expression.line);
    const std::string why = Checker(project, Checker::Mode::Pure, {&expression}).check(module, expression);
    return why.empty() ? whyUnseenCodeMayChangeTables(project, scopeOf(expression)) : why;
}

}  // namespace stagescope::advice
