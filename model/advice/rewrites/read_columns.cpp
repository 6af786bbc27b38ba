// A CSV file is read with only the columns that the code uses.
#include <fmt/core.h>

#include <algorithm>

#include "model/advice/code/columns.h"
#include "model/advice/rewrites/rewrite.h"
#include "model/base/text.h"

namespace stagescope::advice {
namespace {

constexpr const char* parameter = "include_cols";

// include_cols reorders the columns, pads short rows and cuts long ones, none of which a plain read does.
constexpr const char* helper =
    R"(def _from_csv(daf, source, include_cols=None, **options):  # written by Stagescope
    """Reads only these columns. All of them if the header lacks or repeats one, or a row has another length."""
    import contextlib
    import csv
    import os

    if include_cols and isinstance(source, (str, os.PathLike)) and os.path.isfile(source):
        with contextlib.suppress(OSError, ValueError, csv.Error), open(source, encoding='utf-8') as file:
            rows = csv.reader(file, delimiter=options.get('sep') or ',')
            header = next(rows, [])
            if set(include_cols) < set(header) and {len(set(header)), *map(len, rows)} <= {0, len(header)}:
                options['include_cols'] = [col for col in header if col in include_cols]
    return daf.from_csv(source, **options)
)";

bool isHelperCall(const Project& project, const Module& module, const Node& call) {
    return call.child("func")["id"] == "_from_csv" &&
           project.meaningOf(module, call.child("func")).isHelper();
}

/// Whether nothing but the file, the key and the separator is given: types, or no header, involve other
/// columns.
bool isPlainRead(const Project& project, const Module& module, const Node& call) {
    if (methodOf(call) != "from_csv" ||
        project.meaningOf(module, call.child("func")).outside != "daffodil.daf.Daf.from_csv")
        return false;
    const Nodes keywords = call.list("keywords");
    return !hasUnpackedArguments(call) && argumentOf(call, 0, "source") && call.list("args").size() < 2 &&
           std::all_of(
               keywords.begin(), keywords.end(),
               [](const Node* keyword) {
                   static const std::set<std::string> harmless = {"source", "keyfield", "sep", "name",
                                                                  "user_format"};
                   return harmless.contains((*keyword)["arg"]);
               });
}

/// A read, made directly or by a function of the project that ends by returning one.
struct Read {
    Meaning wrapper;
    const Node* fromCsv = nullptr;
};

std::optional<Read> readOf(const Workbench& bench, const Node& call) {
    if (isPlainRead(bench.project, bench.module, call)) return Read{{}, &call};
    const Meaning wrapper = bench.project.meaningOf(bench.module, call.child("func"));
    if (!wrapper.function()) return {};
    const Nodes body = wrapper.function().list("body");
    const bool returnsEarlier = std::any_of(body.begin(), body.end() - 1, [](const Node* statement) {
        return anyIn(*statement,
                     [](const Node& node) { return node.isAny({"Return", "Yield", "YieldFrom"}); });
    });
    const Node& result = body.back()->child("value");
    if (returnsEarlier || !body.back()->is("Return") ||
        !(isPlainRead(bench.project, *wrapper.module, result) ||
          (isHelperCall(bench.project, *wrapper.module, result) &&
           argumentOf(result, 99, parameter)["id"] == parameter)))
        return {};
    return Read{wrapper, &result};
}

/// The key column, as a list of none or one; nothing if it is not known.
std::optional<std::vector<std::string>> keyOf(const Workbench& bench, const Node& call, const Read& read) {
    const Node* key = &argumentOf(*read.fromCsv, 99, "keyfield");
    const Module* home = read.wrapper.module ? read.wrapper.module : &bench.module;
    const Node& signature = read.wrapper.function().child("args");
    const Nodes parameters = signature.list("args");
    const Nodes defaults = signature.list("defaults");
    for (std::size_t i = 0; i < parameters.size() && key->is("Name"); ++i) {
        if (home->scopes.of(*key).bindings != Nodes{parameters[i]}) continue;
        const Node& given = argumentOf(call, i, (*parameters[i])["arg"]);
        if (!given && parameters.size() - i > defaults.size()) return {};
        key = given ? &given : defaults[defaults.size() - (parameters.size() - i)];
        home = given ? &bench.module : home;
        break;
    }
    if (!*key || (isText(*key) && (*key)["value"].empty())) return std::vector<std::string>();
    return bench.project.possibleTexts(*home, *key);
}

/// The text that a path is sure to end with, starting with a slash; empty if that is not known.
std::string endOfPath(const Project& project, const Module& module, const Node& path, int depth = 0) {
    if (const auto texts = project.possibleTexts(module, path))
        return texts->size() == 1 ? "/" + texts->front() : "";
    const Meaning meaning = project.meaningOf(module, path.is("Call") ? path.child("func") : path);
    if (path.is("Call")) {
        const bool joins = meaning.outside == "os.path.join" || meaning.outside == "pathlib.Path" ||
                           path.child("func")["id"] == "str";
        return joins && path.child("args") ? endOfPath(project, module, *path.list("args").back(), depth)
                                           : "";
    }
    if (meaning.variable && depth < 8)
        return endOfPath(project, *meaning.module, meaning.variable->onlyValue(), depth + 1);
    if (path["op"] == "Div") return endOfPath(project, module, path.child("right"), depth);
    const bool isJoined = (path.is("JoinedStr") || path["op"] == "Add") && !path.children.empty() &&
                          isText(*path.children.back());
    return isJoined ? (*path.children.back())["value"] : "";
}

/// A function that reads is taken to have the file's name as its first argument.
const std::vector<std::string>* contractOf(const Workbench& bench, const Node& call, const Read& read) {
    const std::string& keyword = read.wrapper.function().child("args").child("args")["arg"];
    const Node& given = argumentOf(call, 0, read.wrapper.module ? keyword : "source");
    const bool isInside = read.wrapper.module && keyword.empty();
    const std::string end =
        isInside ? endOfPath(bench.project, *read.wrapper.module, argumentOf(*read.fromCsv, 0, "source"))
                 : endOfPath(bench.project, bench.module, given);
    for (const auto& [name, columns] : bench.settings.contracts) {
        if (end.ends_with("/" + name)) return &columns;
    }
    return nullptr;
}

/// Adds an item to the brackets of a call or of a `def`, before any trailing comma or comment. None if the
/// last item is in brackets of its own, since its node then ends too soon.
std::optional<Edit> appending(const Module& module, const Node& owner, const std::string& text) {
    const std::string& source = module.syntax->source;
    std::size_t end = 0;
    for (const Node* item : owner.is("Call") ? owner.children : owner.child("args").children) {
        if (item->field != "func") end = std::max(end, item->end);
    }
    if (end == 0) {
        end = source.find('(', owner.is("Call") ? owner.child("func").end : owner.begin) + 1;
        return Edit{end, end, text};
    }
    const std::size_t next = source.find_first_not_of(" \t\r\n", end);
    const char after = source[source.find_first_not_of(" \t\r\n", next + 1) % source.size()];
    const bool closes =
        source[next] == ')' && (owner.is("Call") ? next + 1 == owner.end : after == ':' || after == '-');
    return source[next] == ',' || closes ? std::optional(Edit{end, end, ", " + text}) : std::nullopt;
}

/// Turns `Daf.from_csv(path)` into `_from_csv(Daf, path, include_cols=COLUMNS)`. Returns why it cannot, or
/// nothing.
std::string readThroughHelper(const Workbench& bench, const Node& call, const std::string& columns,
                              Change& change) {
    const std::string& source = bench.module.syntax->source;
    const Node& callee = call.child("func");
    const auto argument = appending(bench.module, call, "include_cols=" + columns);
    if (!argument || source[callee.end] != '(' || callee.line != callee.endLine)
        return "the read is in extra brackets";
    change.push_back(passingFirst(bench.module, call, "_from_csv"));
    change.push_back(*argument);
    return bench.addHelper(change, "_from_csv", helper) ? "" : helperNameClash;
}

/// Lets the wrapper pass the columns on. Returns why it cannot, or nothing.
std::string openWrapper(const Workbench& bench, const Node& call, const Read& read, Rewrite& rewrite) {
    const Module& home = *read.wrapper.module;
    const Node& function = read.wrapper.function();
    const Node& signature = function.child("args");
    if (const Variable* existing = home.scopes.find(function, parameter)) {
        const bool isOpen =
            isHelperCall(bench.project, home, *read.fromCsv) && existing->bindings.size() == 1 &&
            existing->loads == Nodes{&argumentOf(*read.fromCsv, 99, parameter)} &&
            !signature.list("args").empty() && signature.list("args").back() == existing->bindings.front() &&
            call.list("args").size() < signature.list("args").size() && !signature.list("defaults").empty() &&
            (*signature.list("defaults").back())["type"] == "NoneType";
        return isOpen ? "" : function["name"] + "() has a use of its own for include_cols";
    }
    if (!bench.mayEdit(home))
        return function["name"] + "() would need a new parameter, and its file is not being rewritten";
    const bool typed = signature.child("args").child("annotation") || function.child("returns");
    const auto added =
        appending(home, function, typed ? "include_cols: list[str] | None = None" : "include_cols=None");
    if (signature.child("vararg") || signature.child("kwarg") || signature.child("posonlyargs") ||
        signature.child("kwonlyargs") || home.scopes.isIntrospective(function) || !added) {
        return function["name"] + "() cannot simply be given a new parameter";
    }
    rewrite.changes[&home].push_back(*added);
    return readThroughHelper({bench.project, home, bench.settings}, *read.fromCsv, parameter,
                             rewrite.changes[&home]);
}

}  // namespace

std::optional<Rewrite> readFewerColumns(const Workbench& bench, const Node& node) {
    const auto read = node.is("Call") && !hasUnpackedArguments(node) && !argumentOf(node, 99, parameter)
                          ? readOf(bench, node)
                          : std::nullopt;
    if (!read || node.parent->is("Return") || !runsWithItsStatement(node)) return {};
    const Module& module = bench.module;

    const ColumnUse use = columnsUsedOf(bench.project, module, node);
    const auto* contract = contractOf(bench, node, *read);
    const auto key = keyOf(bench, node, *read);
    if (!use.escape.empty() && !contract)
        return bench.leave(
            node, use.escape + "; a contract in optimizations.yaml can name the columns that it needs");
    if (!key) return bench.leave(node, "its keyfield is not a constant");
    std::vector<std::string> columns;
    for (const auto& source : {contract ? *contract : std::vector<std::string>(), use.columns, *key}) {
        for (const std::string& column : source) {
            const std::string literal = quoted(column, usualQuote(module));
            if (std::count(columns.begin(), columns.end(), literal) == 0) columns.push_back(literal);
        }
    }
    if (columns.empty()) return {};

    Rewrite rewrite{fmt::format("only {} {} read", counted(columns.size(), "column"),
                                columns.size() == 1 ? "is" : "are")};
    const std::string list = "[" + joined(columns, ", ") + "]";
    std::string why = "the read is in extra brackets";
    if (!read->wrapper.module) {
        why = readThroughHelper(bench, node, list, rewrite.changes[&module]);
    } else if (const auto argument = appending(module, node, "include_cols=" + list)) {
        rewrite.changes[&module].push_back(*argument);
        why = openWrapper(bench, node, *read, rewrite);
    }
    if (!why.empty()) return bench.leave(node, why);
    return rewrite;
}

}  // namespace stagescope::advice
