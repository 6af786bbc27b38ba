// A CSV file is read with only the columns that the code uses, and as before if it lacks one of them.
#include <fmt/core.h>

#include <algorithm>

#include "model/advice/code/columns.h"
#include "model/advice/code/effects.h"
#include "model/advice/rewrites/rewrite.h"
#include "model/base/text.h"

namespace stagescope::advice {
namespace {

constexpr const char* parameter = "include_cols";

/// Whether nothing but the file, the key and the separator is given: types, or no header, involve other
/// columns.
bool isPlainRead(const Project& project, const Module& module, const Node& call) {
    if (methodOf(call) != "from_csv" ||
        project.meaningOf(module, call.child("func")).outside != "daffodil.daf.Daf.from_csv")
        return false;
    const Nodes keywords = call.list("keywords");
    return !hasUnpackedArguments(call) &&
           std::all_of(keywords.begin(), keywords.end(), [](const Node* keyword) {
               static const std::set<std::string> harmless = {"source", "keyfield", "sep", "name",
                                                              "user_format"};
               return harmless.contains((*keyword)["arg"]) ||
                      ((*keyword)["arg"] == parameter && keyword->child("value")["id"] == parameter);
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
    if (returnsEarlier || !body.back()->is("Return") || !isPlainRead(bench.project, *wrapper.module, result))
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

const std::vector<std::string>* contractOf(const Workbench& bench, const Node& call) {
    for (const Node* part : call.all()) {
        const auto texts = part->isAny({"Constant", "Name"})
                               ? bench.project.possibleTexts(bench.module, *part)
                               : std::nullopt;
        for (const auto& [name, columns] : bench.settings.contracts) {
            if (texts && texts->size() == 1 &&
                (texts->front() == name || texts->front().ends_with("/" + name)))
                return &columns;
        }
    }
    return nullptr;
}

/// After the last thing in the brackets, before any trailing comma or comment.
Edit appending(const Node& list, const std::string& text) {
    std::size_t end = 0;
    for (const Node* child : list.children) end = std::max(end, child->end);
    return {end, end, ", " + text};
}

/// Whether text can follow the last item: an item in brackets of its own ends after its node does.
bool endsPlainly(const Module& module, const Node& list) {
    const std::string& source = module.syntax->source;
    std::size_t end = appending(list, "").begin;
    if (end == 0) return false;
    end = source.find_first_not_of(" \t\r\n", end);
    const std::size_t after = source.find_first_not_of(" \t\r\n", end + 1);
    return source[end] == ',' ||
           (source[end] == ')' &&
            (list.is("Call") ? end + 1 == list.end : source[after] == ':' || source[after] == '-'));
}

/// Lets the wrapper pass the columns on. Returns why it cannot, or nothing.
std::string openWrapper(const Workbench& bench, const Read& read, Rewrite& rewrite) {
    const Module& home = *read.wrapper.module;
    const Node& function = read.wrapper.function();
    const Node& signature = function.child("args");
    const Variable* existing = home.scopes.find(function, parameter);
    if (existing) {
        const bool onlyPassedOn = existing->bindings.size() == 1 &&
                                  existing->loads == Nodes{&argumentOf(*read.fromCsv, 99, parameter)} &&
                                  signature.list("args").back() == existing->bindings.front() &&
                                  !signature.list("defaults").empty() &&
                                  signature.list("defaults").back()->attributes.contains("type") &&
                                  (*signature.list("defaults").back())["type"] == "NoneType";
        return onlyPassedOn ? "" : function["name"] + "() has a use of its own for include_cols";
    }
    if (!bench.mayEdit(home))
        return function["name"] + "() would need a new parameter, and its file is not being rewritten";
    if (signature.child("vararg") || signature.child("kwarg") || signature.child("posonlyargs") ||
        signature.child("kwonlyargs") || argumentOf(*read.fromCsv, 99, parameter) ||
        home.scopes.isIntrospective(function) || !endsPlainly(home, signature) ||
        !endsPlainly(home, *read.fromCsv)) {
        return function["name"] + "() cannot simply be given a new parameter";
    }
    const bool typed = static_cast<bool>(signature.child("args").child("annotation"));
    rewrite.changes[&home] = {
        appending(signature, typed ? "include_cols: list[str] | None = None" : "include_cols=None"),
        appending(*read.fromCsv, "include_cols=include_cols")};
    return {};
}

/// The read may be made twice, so all that leads up to it must be free of effects.
std::string whyNotRepeatable(const Workbench& bench, const Node& call, const Read& read) {
    std::vector<std::pair<const Module*, const Node*>> parts;
    for (const Node* argument : call.children) {
        if (argument->field != "func") parts.emplace_back(&bench.module, argument);
    }
    for (const Node* statement : read.wrapper.function().list("body")) {
        for (const Node* part : statement->is("Return") ? read.fromCsv->children : Nodes{statement}) {
            if (part->field != "func") parts.emplace_back(read.wrapper.module, part);
        }
    }
    for (const auto& [module, part] : parts) {
        if (std::string why = whyNotPure(bench.project, *module, *part); !why.empty()) return why;
    }
    return {};
}

}  // namespace

std::optional<Rewrite> readFewerColumns(const Workbench& bench, const Node& node) {
    const auto read = node.is("Call") && !hasUnpackedArguments(node) && !argumentOf(node, 99, parameter)
                          ? readOf(bench, node)
                          : std::nullopt;
    if (!read) return {};
    const Module& module = bench.module;
    const Node& statement = statementOf(node);
    const auto triesFewer = [](const Node& part) { return part["arg"] == parameter; };
    if (statement.is("Return") ||
        (statement.parent->is("ExceptHandler") && anyIn(statement.parent->parent->child("body"), triesFewer)))
        return {};

    const ColumnUse use = columnsUsedOf(bench.project, module, node);
    const auto* contract = contractOf(bench, node);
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

    // Only the read goes inside the `try`, or a method chained on to it.
    const Node* outermost = &node;
    while (methodOf(callOn(*outermost)) == "select_cols") outermost = &callOn(*outermost);
    if (!assignedName(statement) || outermost->parent != &statement ||
        !bench.layout.isMovable({&statement}) || !endsPlainly(module, node) ||
        (read->wrapper.module &&
         node.list("args").size() >= read->wrapper.function().child("args").list("args").size() &&
         read->wrapper.module->scopes.find(read->wrapper.function(), parameter))) {
        return bench.leave(node, "the read is not a statement of its own");
    }
    Rewrite rewrite{fmt::format("only {} read", columns.size() == 1
                                                    ? "1 column is"
                                                    : std::to_string(columns.size()) + " columns are")};
    std::string why = whyNotRepeatable(bench, node, *read);
    if (why.empty() && read->wrapper.module) why = openWrapper(bench, *read, rewrite);
    if (!why.empty()) return bench.leave(node, why);

    const std::string indent = bench.layout.indentOf(statement);
    const std::string inner = indent + bench.layout.stepOf(statement);
    Edit narrow = appending(node, "include_cols=[" + joined(columns, ", ") + "]");
    narrow.begin = narrow.end = narrow.begin - statement.begin;
    rewrite.changes[&module].push_back(
        bench.layout.replacingLines(statement, statement,
                                    fmt::format("{0}try:\n{1}{2}\n{0}except (KeyError, RuntimeError):  # the "
                                                "file lacks one of those columns\n{3}",
                                                indent, inner, applied(module.text(statement), {{narrow}}),
                                                bench.layout.reindented({&statement}, inner, false))));
    return rewrite;
}

}  // namespace stagescope::advice
