#include "model/advice/code/columns.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/advice/code/uses.h"

namespace stagescope::advice {
namespace {

class Tracker {
public:
    enum class Shape { Table, Rows, Row };  // rows are a list or an iterator of them

    explicit Tracker(const Project& project) : project_(project) {}

    void track(const Module& module, const Node& value, Shape shape) {
        if (!seen_.emplace(&value, shape).second) return;
        const Node& parent = *value.parent;
        const bool understood =
            parent.is("Expr") || passedOn(module, value, shape) ||
            (shape == Shape::Row ? usesRow(module, value)
                                 : iterates(module, value) || counts(module, value) ||
                                       (shape == Shape::Table && usesTable(module, value)));
        if (!understood && use.escape.empty()) {
            use.escape = fmt::format("at {}:{}, {} is used as a whole", module.file.filename().string(),
                                     value.line, shape == Shape::Row ? "a row" : "the table");
        }
    }

    ColumnUse use;

private:
    bool names(const std::optional<std::vector<std::string>>& columns) {
        for (const std::string& column : columns.value_or(std::vector<std::string>())) {
            if (std::count(use.columns.begin(), use.columns.end(), column) == 0)
                use.columns.push_back(column);
        }
        return columns && !columns->empty();
    }

    /// The reads that a binding can reach: up to where its own block assigns the name again, or else all.
    bool trackVariable(const Module& module, const Node& binding, Shape shape) {
        if (!binding.isAny({"Name", "arg"})) return false;
        const Variable& variable = module.scopes.of(binding);
        if (variable.shared || variable.scope->is("ClassDef") ||
            module.scopes.isIntrospective(*variable.scope))
            return false;
        const Node& statement = statementOf(binding);
        const bool straight =
            &assignedName(statement) == &binding && statement.parent == variable.scope && !variable.captured;
        const Node* last = straight ? &nextStatement(statement) : &noNode();
        while (*last && assignedName(*last)["id"] != variable.name) last = &nextStatement(*last);
        const auto uses = usesOf(project_, module, variable);
        if (!uses) return false;
        for (const auto& [user, load] : *uses) {
            const bool outOfReach = straight && user == &module &&
                                    (load->begin < statement.end || (*last && load->begin >= last->end));
            if (!outOfReach) track(*user, *load, shape);
        }
        return true;
    }

    bool passedOn(const Module& module, const Node& value, Shape shape) {
        const Node& parent = *value.parent;
        if (value.field == "value" && assignedName(parent))
            return trackVariable(module, assignedName(parent), shape);
        if (parent.is("Return")) return trackResult(module, scopeOf(parent), shape);
        if (parent.is("IfExp") && value.field != "test") {
            track(module, parent, shape);
            return true;
        }
        const Node& call = parent.is("keyword") ? *parent.parent : parent;
        if (!call.is("Call") || value.field == "func" || hasUnpackedArguments(call)) return false;
        const Meaning callee = project_.meaningOf(module, call.child("func"));
        const Nodes parameters = callee.function().child("args").list("args");
        for (std::size_t i = 0;
             i < parameters.size() && !callee.function().child("args").child("posonlyargs"); ++i) {
            if (&argumentOf(call, i, (*parameters[i])["arg"]) == &value)
                return trackVariable(*callee.module, *parameters[i], shape);
        }
        return false;
    }

    /// A function that nobody here calls is called from somewhere that cannot be seen.
    bool trackResult(const Module& module, const Node& function, Shape shape) {
        const Variable* variable =
            function.isFunction() ? module.scopes.find(scopeOf(function), function["name"]) : nullptr;
        if (!variable || !Meaning{&module, variable}.function() || variable->scope->is("ClassDef"))
            return false;
        const Uses uses = usesOf(project_, module, *variable).value_or(Uses());
        for (const auto& [user, callee] : uses) {
            if (callee->field != "func") return false;
            track(*user, *callee->parent, shape);
        }
        return !uses.empty();
    }

    bool iterates(const Module& module, const Node& value) {
        return value.field == "iter" && trackVariable(module, value.parent->child("target"), Shape::Row);
    }

    static bool counts(const Module& module, const Node& value) {
        const Node& callee = value.parent->child("func");
        return callee["id"] == "len" && module.scopes.isBuiltin(callee);
    }

    bool usesRow(const Module& module, const Node& row) {
        const Node& parent = *row.parent;
        if (parent.is("Subscript") && row.field == "value" && parent["ctx"] == "Load")
            return names(project_.possibleTexts(module, parent.child("slice")));
        return methodOf(callOn(row)) == "get" &&
               names(project_.possibleTexts(module, argumentOf(callOn(row), 0, "key")));
    }

    bool usesTable(const Module& module, const Node& table) {
        const auto gives = [&](const Node& result, Shape shape) {
            track(module, result, shape);
            return true;
        };
        if (const Node& subscript = *table.parent;
            subscript.is("Subscript") && table.field == "value" && subscript["ctx"] == "Load") {
            const Node& index = subscript.child("slice");
            if (index.is("Slice")) return gives(subscript, Shape::Table);
            return index.is("Tuple") && index.children.size() == 2 &&
                   names(project_.possibleTexts(module, *index.children[1]));
        }
        const Node& call = callOn(table);
        const std::string& method = methodOf(call);
        const std::size_t arguments = argumentCount(call);
        if (!call || hasUnpackedArguments(call) || project_.definesMethod(method)) return false;
        if (method == "num_rows") return true;
        if (method == "to_lod" || method == "iter_dict") return gives(call, Shape::Rows);
        if (method == "select_record") return gives(call, Shape::Row);
        if (method == "select_cols" && arguments == 1)
            return names(project_.constantList(module, argumentOf(call, 0, "cols")));
        if ((method == "col" || method == "col_to_la") && !argumentOf(call, 99, "indirect_col")) {
            return names(project_.possibleTexts(module, argumentOf(call, 0, "colname")));
        }
        if (method == "select_where" && arguments == 1) {
            return trackVariable(module, onlyParameter(argumentOf(call, 0, "where")), Shape::Row) &&
                   gives(call, Shape::Table);
        }
        if (method == "select_by_dict" && arguments == 1 && argumentOf(call, 0, "").is("Dict")) {
            const Nodes keys = argumentOf(call, 0, "").list("keys");
            return std::all_of(
                       keys.begin(), keys.end(),
                       [&](const Node* key) { return names(project_.possibleTexts(module, *key)); }) &&
                   gives(call, Shape::Table);
        }
        return method == "groupsum_daf" && arguments == 2 &&
               names(project_.possibleTexts(module, argumentOf(call, 0, "colname"))) &&
               names(project_.constantList(module, argumentOf(call, 2, "reduce_cols"))) &&
               gives(call, Shape::Table);
    }

    const Project& project_;
    std::set<std::pair<const Node*, Shape>> seen_;
};

/// Of `lambda row:`, or of `lambda row, key=key:`, whose other names mean what they do outside it.
const Node& rowParameterOf(const Node& lambda) {
    const Node& signature = lambda.child("args");
    const Nodes names = signature.list("args");
    const Nodes defaults = signature.list("defaults");
    const bool plain =
        lambda.is("Lambda") && names.size() == defaults.size() + 1 &&
        signature.children.size() == names.size() + defaults.size() &&
        std::equal(defaults.begin(), defaults.end(), names.begin() + 1,
                   [](const Node* value, const Node* name) { return (*value)["id"] == (*name)["arg"]; });
    return plain ? *names.front() : noNode();
}

}  // namespace

ColumnUse columnsUsedOf(const Project& project, const Module& module, const Node& table) {
    Tracker tracker(project);
    tracker.track(module, table, Tracker::Shape::Table);
    return std::move(tracker.use);
}

std::optional<Equality> equalityOf(const Module& module, const Node& lambda) {
    const Node& parameter = rowParameterOf(lambda);
    const Node& whole = lambda.child("body");
    const Node& test = whole.is("BoolOp") && whole["op"] == "And" ? whole.child("values") : whole;
    if (!parameter || !test.is("Compare") || test["ops"] != "Eq") return {};
    const auto isRow = [&](const Node& node) {
        return node.is("Name") && &module.scopes.of(node) == &module.scopes.of(parameter);
    };
    for (const std::size_t side : {0, 1}) {
        const Node& cell = *test.children[side];
        const Node& value = *test.children[1 - side];
        const bool isGet = methodOf(cell) == "get" && argumentCount(cell) == 1;
        const Node& column = isGet ? cell.child("args") : cell.child("slice");
        if (column && isRow(isGet ? receiverOf(cell) : cell.child("value")) && !anyIn(column, isRow) &&
            !anyIn(value, isRow)) {
            return Equality{&column, &value, &test == &whole};
        }
    }
    return {};
}

}  // namespace stagescope::advice
