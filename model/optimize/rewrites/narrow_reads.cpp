// Daf.from_csv(path) becomes daf_shortcuts.read_cols(COLUMNS, Daf.from_csv, path). The columns are always the
// user's own list: that of a select_cols which gets the table before any other code can, or that of a
// contract.
#include <fmt/core.h>

#include "model/base/text.h"
#include "model/optimize/passes/passes.h"
#include "model/optimize/rewrites/rewrite.h"
#include "model/python/imports.h"
#include "model/python/tables/columns.h"

namespace stagescope::optimize {
namespace {

const std::string parameterName = "only_cols";

bool readsCsv(const Module& module, const Node& call) {
    return methodOf(call) == "from_csv" && namesDaf(module, receiverOf(call));
}

/// A function whose whole work is `return Daf.from_csv(...)`.
struct Reader {
    const Module* module = nullptr;
    const Node* function = nullptr;
    const Node* read = nullptr;  // the call that it returns
    bool takesColumns = false;   // an earlier rewrite has given it the parameter

    static std::optional<Reader> of(const Module& module, const Node& function) {
        const Node& read = onlyReturnOf(function);
        if (!function.is("FunctionDef") || function.child("decorator_list") || !function.parent->is("Module"))
            return {};
        const bool takesColumns = methodOf(read) == "read_cols" && read.child("args")["id"] == parameterName;
        return readsCsv(module, read) || takesColumns
                   ? std::optional(Reader{&module, &function, &read, takesColumns})
                   : std::nullopt;
    }

    [[nodiscard]] const Node& path() const { return argumentOf(*read, takesColumns ? 2 : 0, "source"); }
};

std::optional<Reader> readerCalledBy(const Workbench& bench, const Node& call) {
    const Code function = definitionOf(bench.project, {&bench.module, &call.child("func")});
    return function ? Reader::of(*function.module, *function) : std::nullopt;
}

std::string whyOptionsForbid(const Node& read) {
    const bool isPlain =
        read.list("args").size() == 1 && !hasUnpackedArguments(read) &&
        std::ranges::all_of(read.list("keywords"), [](const Node* option) {
            return (*option)["arg"] == "keyfield" || (*option)["arg"] == "sep" || (*option)["arg"] == "name";
        });
    return isPlain ? "" : "from_csv has options other than keyfield, sep and name";
}

/// The call that is made on the table before anything else can get hold of it, if the table is of no use
/// after that.
const Node& onlyUseOf(const Module& module, const Node& read) {
    const Node& statement = *read.parent;
    if (!assignedName(statement)) return callOn(read);
    const Variable& table = module.scopes.of(assignedName(statement));
    const Node& next = nextStatement(statement);
    const Node* first = &next.child("value");  // what the next statement evaluates first
    while (!methodOf(*first).empty()) first = &receiverOf(*first);
    if (!next.isAny({"Assign", "AnnAssign", "Return", "Expr"}) || !first->is("Name") ||
        &module.scopes.of(*first) != &table)
        return noNode();
    const auto usesInNext =
        std::ranges::count_if(table.loads, [&](const Node* load) { return next.contains(*load); });
    const bool isPrivate =
        table.scope->isFunction() && !table.shared && !module.scopes.isIntrospective(*table.scope);
    const bool isReplaced = !table.shared && !mayCatchErrorsOf(next) &&
                            assignedName(next)["id"] == table.name &&
                            &next.child("value") == &callOn(*first) && usesInNext == 1;
    return isReplaced || (isPrivate && table.loads.size() == 1) ? callOn(*first) : noNode();
}

/// Whether working out the path and the options calls any of the program's code.
bool argumentsRunCode(const Module& module, const Node& read) {
    return anyIn(read, [&](const Node& node) {
        if (!node.is("Call") || &node == &read) return false;
        const std::string callee = importedName(module, node.child("func"));
        return !callee.starts_with("os.") && !callee.starts_with("pathlib.");
    });
}

/// Whether evaluating it a little earlier gives the same, and runs no code. If `codeRuns` meanwhile, it may
/// change any list and any variable of another module.
bool isSteady(const Module& module, const Node& value, const Node& read, bool codeRuns) {
    if (codeRuns && value.isAny({"Starred", "Attribute"})) return false;
    if (value.isAny({"List", "Tuple", "Starred"})) {
        const bool unpacksUnknown =
            value.is("Starred") && value.child("value").is("Name") &&
            !module.scopes.of(value.child("value")).onlyValue().isAny({"List", "Tuple"});
        return !unpacksUnknown && std::ranges::all_of(value.children, [&](const Node* item) {
            return isSteady(module, *item, read, codeRuns);
        });
    }
    if (value.is("Attribute"))
        return !fileOfImport(module.file, importedName(module, value.child("value"))).empty();
    if (!value.is("Name")) return isText(value);
    const Variable& variable = module.scopes.of(value);
    if (variable.shared || variable.isBoundIn(statementOf(read))) return false;
    return variable.scope == &scopeOf(read) ? isBoundBefore(variable, statementOf(read))
                                            : !variable.bindings.empty();
}

/// The text of the columns that the table's only use names; empty if there is no such use.
std::string columnsSelected(const Module& module, const Node& read, const std::optional<Reader>& reader) {
    const bool codeRuns =
        argumentsRunCode(module, read) || (reader && argumentsRunCode(*reader->module, *reader->read));
    const Node& use = onlyUseOf(module, read);
    const Code columns = selectionOfColumns.match({&module, &use})["columns"];
    if (!columns || argumentCount(use) != 1 || !isSteady(module, *columns, read, codeRuns)) return {};
    return methodOf(use) == "select_cols" ? columns.text() : "[" + columns.text() + "]";
}

/// The text that a path is sure to end in, with a slash before it if it is a whole name. `textOf` gives that
/// of a name.
std::string endOfPath(const Node& path, const std::function<std::string(const Node& name)>& textOf) {
    const auto last = [&](const Nodes& parts) {
        return parts.empty() ? "" : endOfPath(*parts.back(), textOf);
    };
    if (isText(path)) return "/" + path["value"];
    if (path.is("Name")) return textOf(path);
    if (path.is("BinOp") && path["op"] == "Div") return last(path.children);
    const Node& callee = path.child("func");
    if (callee["id"] == "Path" || (callee["attr"] == "join" && callee.child("value")["attr"] == "path"))
        return last(path.list("args"));
    if (!path.is("JoinedStr") || path.children.empty()) return {};
    const Node& end = *path.children.back();
    if (isText(end)) return end["value"];
    const bool followsSlash =
        path.children.size() > 1 && (*path.children[path.children.size() - 2])["value"].ends_with('/');
    return followsSlash && end.children.size() == 1 && end["conversion"] == "-1" ? last(end.children) : "";
}

std::string endOfPathRead(const Module& module, const Node& call, const std::optional<Reader>& reader) {
    const auto constant = [](const Module& home) {
        return [&home](const Node& name) {
            const Node& value = home.scopes.of(name).onlyValue();
            return isText(value) ? "/" + value["value"] : "";
        };
    };
    if (!reader) return endOfPath(call.child("args"), constant(module));
    return endOfPath(reader->path(), [&](const Node& name) {
        const Nodes parameters = reader->function->child("args").list("args");
        for (std::size_t i = 0; i < parameters.size() && !hasUnpackedArguments(call); ++i) {
            if ((*parameters[i])["arg"] == name["id"])
                return endOfPath(argumentOf(call, i, name["id"]), constant(module));
        }
        return constant(*reader->module)(name);
    });
}

/// The texts that the function uses where a column's name could stand. A name that the file lacks does no
/// harm.
std::vector<std::string> columnsNamedNear(const Module& module, const Node& read) {
    static const std::set<std::string> takeColumns = {"col",          "col_to_la",      "get",
                                                      "select_cols",  "select_by_dict", "groupby",
                                                      "groupsum_daf", "sort_by_colname"};
    std::vector<std::string> columns;
    for (const Node* node : scopeOf(statementOf(read)).all()) {
        const Node& value =
            node->is("Name") && (*node)["ctx"] == "Load" ? module.scopes.of(*node).onlyValue() : *node;
        const Node* user = node;
        while (user->parent && user->parent->isAny({"List", "Tuple", "Dict", "Starred", "keyword"}) &&
               user->field != "values")
            user = user->parent;
        if (user->field != "slice" &&
            !(user->parent && user->field != "func" && takeColumns.contains(methodOf(*user->parent))))
            continue;
        for (const Node* text :
             value.isAny({"List", "Tuple"}) && node->is("Name") ? value.children : Nodes{&value}) {
            if (isText(*text)) columns.push_back((*text)["value"]);
        }
    }
    return columns;
}

std::string columnsOfContract(const Workbench& bench, const Node& call, const std::optional<Reader>& reader) {
    const std::string end = endOfPathRead(bench.module, call, reader);
    for (const auto& [name, promised] : bench.settings.contracts) {
        if (!end.ends_with("/" + name)) continue;
        std::vector<std::string> literals;
        for (const auto& columns : {promised, columnsNamedNear(bench.module, call)}) {
            for (const std::string& column : columns) {
                const std::string literal = quoted(column, usualQuote(bench.module));
                if (!column.empty() && std::ranges::count(literals, literal) == 0)
                    literals.push_back(literal);
            }
        }
        return "[" + joined(literals, ", ") + "]";
    }
    return {};
}

Change throughReadCols(const Module& module, const Node& call, const std::string& columns) {
    const std::size_t bracket = openingBracketOf(module, call);
    const std::string& source = module.syntax->source;
    const std::size_t first = source.find_first_not_of(" \t\r\n", bracket + 1);
    const bool endsLine = source[bracket + 1] == '\n' || source[bracket + 1] == '\r';
    if (endsLine && source[first] != '#' && isDottedName(call.child("func")) && argumentCount(call) > 0)
        return withLeadingArguments(module, call, shortcutsName + ".read_cols",
                                    {columns, module.text(call.child("func"))});
    const char* comma = endsLine ? "," : ", ";
    return {{call.begin, call.begin, fmt::format("{}.read_cols({}, ", shortcutsName, columns)},
            {bracket, bracket + 1, argumentCount(call) == 0 ? "" : comma}};
}

/// Gives the reader a parameter for the columns. Returns why it cannot; empty if it has one now.
std::string prepare(const Reader& reader, Plan& plan) {
    const Module& module = *reader.module;
    if (reader.takesColumns || plan.hasTaken(*reader.read)) return {};
    const Node& signature = reader.function->child("args");
    const std::string& source = module.syntax->source;
    std::size_t end = 0;
    for (const Node* part : signature.children) end = std::max(end, part->end);
    if (end == 0) end = source.find('(', reader.function->begin) + 1;
    const std::size_t next = source.find_first_not_of(", \t\r\n", end);
    const char afterNext = source[source.find_first_not_of(" \t", next + 1)];
    const bool endsPlainly = source[next] == ')' && (afterNext == ':' || afterNext == '-');  // `):` or `) ->`
    if (signature.child("vararg") || signature.child("kwarg") || !endsPlainly ||
        module.text(*reader.function).find(parameterName) != std::string::npos ||
        module.scopes.isIntrospective(*reader.function) || isOptedOut(*reader.function))
        return (*reader.function)["name"] + "() cannot be given a parameter for the columns";
    for (const std::string& why : {whyOptionsForbid(*reader.read), plan.obstacleTo(module, *reader.read)}) {
        if (!why.empty()) return "in " + (*reader.function)["name"] + "(), " + why;
    }
    const bool isAnnotated = anyIn(signature, [](const Node& node) { return node.field == "annotation"; });
    const std::string parameter =
        parameterName +
        (isAnnotated ? fmt::format(": {} = None", quoted("list[str] | None", usualQuote(module))) : "=None");
    Change change = throughReadCols(module, *reader.read, parameterName);
    // Where each parameter has a line of its own, so do the new ones.
    const bool hasALineEach =
        !signature.children.empty() && source[end] == ',' && source.find('\n', end) < next;
    const std::string comma =
        hasALineEach ? ",\n" + Layout(module).indentOf(*reader.function->list("body").back()) : ", ";
    change.push_back({end, end,
                      (signature.children.empty() ? "" : comma) +
                          (signature.child("kwonlyargs") ? "" : "*" + comma) + parameter});
    plan.take(module, *reader.read, "its callers can name the columns to read", change);
    return {};
}

}  // namespace

void planNarrowReads(const Workbench& bench) {
    const Module& module = bench.module;
    for (const Node& call : module.syntax->nodes) {
        if (!call.is("Call")) continue;
        const std::optional<Reader> reader = readerCalledBy(bench, call);
        const bool isDirect = methodOf(call) == "from_csv";
        if ((!reader && !isDirect) || keywordArgument(call, "include_cols") ||
            !bench.plan.offers(module, call))
            continue;
        const Node& function = scopeOf(call);
        const bool isInReader =
            function.isFunction() && Reader::of(module, function) && call.parent->is("Return");
        std::string columns = columnsSelected(module, call, reader);
        if (columns.empty() && !isInReader) columns = columnsOfContract(bench, call, reader);
        std::string why;
        if (!reader && !readsCsv(module, call)) {
            why = "it is not sure to be Daf's from_csv";
        } else if (isInReader && isDirect) {
            why = "the function returns the table to callers that may use any column";
        } else if (const Node& use = onlyUseOf(module, call);
                   columns.empty() && argumentCount(use) > 1 && selectionOfColumns({&module, &use})) {
            why = methodOf(use) + "() is given more than the columns";
        } else if (columns.empty() && assignedName(*call.parent) && mayCatchErrorsOf(*call.parent)) {
            why =
                "after an error in this try or with block, other code may use any column; call select_cols "
                "in the same statement";
        } else if (columns.empty()) {
            why =
                "other code may use any column; call select_cols on the table at once, with only a list of "
                "columns, or name them in a contract";
        } else {
            why = reader ? prepare(*reader, bench.plan) : whyOptionsForbid(call);
        }
        if (why.empty()) {
            bench.plan.take(module, call,
                            "the read is narrowed to " + replaced(columns, "\n", " ") +
                                ", where that saves half the columns",
                            throughReadCols(module, call, columns));
        } else {
            bench.plan.leave(module, call, why);
        }
    }
}

}  // namespace stagescope::optimize
