#include "model/python/tables/rows.h"

#include "model/base/word_lists.h"
#include "model/python/flow/arguments.h"

namespace stagescope::python {
namespace {

/// None unless each of these uses of a row reads one cell.
std::optional<RowReads> readsAmong(const std::vector<Code>& uses) {
    RowReads reads;
    for (const Code& use : uses) {
        const Code parent = use.parent();
        if (use->field != "value" || (*parent)["ctx"] != "Load") return {};
        if (parent->is("Subscript") && !parent->child("slice").isAny({"List", "Slice", "Tuple"})) {
            reads.items.push_back(parent);
        } else if (methodOf(callOn(*use)) == "get" && callOn(*use).child("args")) {
            reads.gets.push_back(use.at(callOn(*use)));
        } else if (parent->is("Attribute") && parent->field != "func" && !isProperty((*parent)["attr"])) {
            reads.attributes.push_back(parent);
        } else {
            return {};
        }
    }
    return reads;
}

/// `depth` is 2 for a list of rows, and 1 for a row.
bool isOnlyRead(Program& program, const Code& value, int depth) {
    const Uses uses = usesOf(program, value);
    return uses && std::ranges::all_of(*uses, [&](const Code& use) {
               const Code parent = use.parent();
               if (parent->is("Subscript") && use->field == "value") {
                   const int left = parent->child("slice").is("Slice") ? depth : depth - 1;
                   return (*parent)["ctx"] == "Load" && (left == 0 || isOnlyRead(program, parent, left));
               }
               if (use->field == "iter")
                   return depth == 1 || parent->child("target").is("Tuple") ||
                          isOnlyRead(program, parent.child("target"), 1);
               if (callsBuiltin(parent, {"len", "bool", "print", "repr", "str", "dict"})) return true;
               return use->field == "test" || parent->isAny({"Compare", "UnaryOp", "FormattedValue"}) ||
                      (depth == 1 && (parent->isAny({"BinOp", "Starred", "Assign"}) ||
                                      callsBuiltin(parent, {"list", "tuple", "sum", "min", "max", "zip"})));
           });
}

std::optional<RowTest::Equality> equalityIn(const Code& test, const Variable& row) {
    static const Pattern equality{"$left == $right"};
    static const Pattern cell{"$row[$column]", "$row.get($column)"};
    const auto isRow = [&](const Node& node) { return node.is("Name") && &test.at(node).variable() == &row; };
    const Match sides = equality.match(test);
    for (const auto& [one, other] :
         {std::pair(sides["left"], sides["right"]), {sides["right"], sides["left"]}}) {
        const Match read = cell.match(one);
        if (isRow(*read["row"]) && !anyIn(*read["column"], isRow) && !anyIn(*other, isRow))
            return RowTest::Equality{one, read["column"], other};
    }
    return {};
}

}  // namespace

std::optional<RowReads> readsOfRow(Program& program, const Code& row) {
    const Uses uses = row->is("Tuple") ? std::nullopt : usesOf(program, row);
    return uses ? readsAmong(*uses) : std::nullopt;
}

bool onlyReadsCells(const Code& lambda) {
    const Scopes& scopes = lambda.module->scopes;
    const Node& parameter = rowParameterOf(*lambda);
    if (!parameter || scopes.isIntrospective(*lambda) || scopes.of(parameter).bindings.size() != 1 ||
        anyIn(*lambda, [](const Node& node) { return node.is("Yield"); }))
        return false;
    std::vector<Code> uses;
    for (const Node* load : scopes.of(parameter).loads) {
        if (!runsAtOnce(scopes, *load, *lambda)) return false;
        uses.push_back(lambda.at(*load));
    }
    const std::optional<RowReads> reads = readsAmong(uses);
    return reads && reads->attributes.empty();
}

Code writeToRows(Program& program, const std::vector<Code>* table) {
    for (const char* name : {"lol", "irow_la", "iter_list", "iter_klist"}) {
        for (const Code& access : program.named(name)) {
            if (!access->is("Attribute") || (table && std::ranges::count(*table, access.child("value")) == 0))
                continue;
            const Code rows = access->field == "func" ? access.parent() : access;
            const int depth = (*access)["attr"] == "irow_la" ? 1 : 2;
            if ((*access)["ctx"] != "Load" || !isOnlyRead(program, rows, depth)) return access;
        }
    }
    return {};
}

bool isProperty(std::string_view name) {
    constexpr std::string_view properties =
        "T array at attrs axes cat columns dt dtype dtypes empty flags hasnans iat iloc index loc "
        "name nbytes ndim plot shape size str style values count max mean min sum mode rank div mod "
        "pop product first last item items keys round sample std var diff filter";
    return name.starts_with('_') || isAmong(name, properties);
}

const Node& rowParameterOf(const Node& lambda) {
    const Node& signature = lambda.child("args");
    const std::size_t names = signature.list("args").size();
    const std::size_t defaults = signature.list("defaults").size();
    const bool isPlain =
        lambda.is("Lambda") && names == defaults + 1 && signature.children.size() == names + defaults;
    return isPlain ? signature.child("args") : noNode();
}

const Pattern applyOnRows{"$table.apply(..., axis=1)", "$table.apply(..., axis='columns')",
                          "$table.apply($_, 1, ...)", "$table.apply($_, 'columns', ...)"};

Code rowFunctionOf(Program& program, const Code& call) {
    if (!applyOnRows(call) || argumentCount(*call) != 2) return {};
    const Code given = call.at(argumentOf(*call, 0, "func"));
    if (given->is("Lambda")) return rowParameterOf(*given) ? given : Code();
    const Code function = program.functionNamedBy(given);
    return function && isPlainFunction(*function) && !function->parent->is("ClassDef") ? function : Code();
}

RowTest testOf(const Code& lambda) {
    const Node& parameter = rowParameterOf(*lambda);
    if (!parameter) return {.testsMore = true};
    Code whole = lambda.child("body");
    if (callsBuiltin(whole, {"bool"}) && argumentCount(*whole) == 1) whole = whole.child("args");
    RowTest test;
    for (const Node* part :
         whole->is("BoolOp") && (*whole)["op"] == "And" ? whole->children : Nodes{whole.node}) {
        const auto equality = equalityIn(whole.at(*part), lambda.at(parameter).variable());
        test.testsMore = !equality;
        if (!equality) break;
        test.equalities.push_back(*equality);
    }
    return test;
}

}  // namespace stagescope::python
