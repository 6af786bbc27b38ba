// Row-level passes over one table become one: chained filters, and a test beside its negation.
#include <fmt/core.h>

#include <algorithm>

#include "model/advice/code/effects.h"
#include "model/advice/rewrites/rewrite.h"
#include "model/base/text.h"

namespace stagescope::advice {
namespace {

/// The lambda of `table.select_where(lambda row: ...)`.
const Node& testOf(const Workbench& bench, const Node& call) {
    const Node& test = argumentOf(call, 0, "where");
    const bool isFilter = methodOf(call) == "select_where" && argumentCount(call) == 1 &&
                          onlyParameter(test) && bench.callsDaf(call, "select_where");
    return isFilter ? test : noNode();
}

std::string whyNotBothPure(const Workbench& bench, const Node& first, const Node& second) {
    const std::string why = whyNotPure(bench.project, bench.module, first);
    return why.empty() ? whyNotPure(bench.project, bench.module, second) : why;
}

/// The text of a part of a lambda with its parameter renamed; none if the new name is taken.
std::optional<std::string> withRow(const Module& module, const Node& lambda, const Node& part,
                                   const std::string& row) {
    const Variable& parameter = module.scopes.of(onlyParameter(lambda));
    if (parameter.name == row) return module.text(part);
    if (anyIn(part, [&](const Node& node) {
            return node["id"] == row || node["arg"] == row || node.is("JoinedStr");
        }))
        return {};
    Change renames;
    for (const Node* use : parameter.loads)
        renames.push_back({use->begin - part.begin, use->end - part.begin, row});
    return applied(module.text(part), {renames});
}

std::string asOperand(const Node& test, const std::string& text) {
    const bool loose = test.isAny({"IfExp", "Lambda", "NamedExpr"}) ||
                       (test.is("BoolOp") && test["op"] == "Or") || test.line != test.endLine;
    return loose ? "(" + text + ")" : text;
}

/// Whether two expressions are the same but for their layout and the name of the row.
bool areAlike(const Module& module, const Node& a, const std::string& rowOfA, const Node& b,
              const std::string& rowOfB) {
    if (a.kind != b.kind || a.children.size() != b.children.size()) return false;
    if (a["id"] == rowOfA || b["id"] == rowOfB) return a["id"] == rowOfA && b["id"] == rowOfB;
    const bool isEscaped = module.text(a).find('\\') != std::string::npos;
    if (a.is("Constant") && (!isText(a) || isEscaped)) return module.text(a) == module.text(b);
    return a.attributes == b.attributes && a["arg"] != rowOfA && b["arg"] != rowOfB &&
           std::equal(a.children.begin(), a.children.end(), b.children.begin(),
                      [&](const Node* x, const Node* y) {
                          return x->field == y->field && areAlike(module, *x, rowOfA, *y, rowOfB);
                      });
}

/// `<` and `>=` are not opposites, as both are false of nan.
bool areOpposite(const Module& module, const Node& first, const Node& second) {
    const Node& a = first.child("body");
    const Node& b = second.child("body");
    const auto same = [&](const Node& x, const Node& y) {
        return areAlike(module, x, onlyParameter(first)["arg"], y, onlyParameter(second)["arg"]);
    };
    if (a["op"] == "Not" || b["op"] == "Not")
        return a["op"] == "Not" ? same(a.child("operand"), b) : same(a, b.child("operand"));
    static const std::set<std::string> pairs = {"Eq NotEq", "NotEq Eq", "In NotIn",
                                                "NotIn In", "Is IsNot", "IsNot Is"};
    return pairs.contains(a["ops"] + " " + b["ops"]) && same(a.child("left"), b.child("left")) &&
           same(a.child("comparators"), b.child("comparators"));
}

bool hasCommentIn(const Module& module, int firstLine, int lastLine) {
    return module.syntax->comments.lower_bound(firstLine) != module.syntax->comments.upper_bound(lastLine);
}

/// Takes out a statement that has been merged into another, but not its comment.
Edit absorbing(const Workbench& bench, const Node& statement) {
    const auto& comments = bench.module.syntax->comments;
    const auto comment = comments.find(statement.endLine);
    return bench.layout.replacingLines(
        statement, statement,
        comment == comments.end() ? "" : bench.layout.indentOf(statement) + comment->second + "\n");
}

}  // namespace

std::optional<Rewrite> mergeFilters(const Workbench& bench, const Node& node) {
    const Node& first = testOf(bench, node);
    if (!first || !runsWithItsStatement(node)) return {};
    const Module& module = bench.module;
    const Node& statement = statementOf(node);
    const bool chained = static_cast<bool>(testOf(bench, callOn(node)));
    const Node& later = chained ? callOn(node) : nextStatement(statement).child("value");
    const Node& second = testOf(bench, later);
    if (!second ||
        (!chained && (node.parent != &statement || !feedsOnly(module, statement, receiverOf(later)))))
        return {};
    if (const std::string why = whyNotBothPure(bench, first, second); !why.empty())
        return bench.leave(node, why);

    const std::string& row = onlyParameter(first)["arg"];
    const auto more = withRow(module, second, second.child("body"), row);
    const bool laidOut = chained ? !hasCommentIn(module, node.line, later.endLine - 1)
                                 : bench.layout.standsAlone(statement) &&
                                       !hasCommentIn(module, statement.line, statement.endLine - 1) &&
                                       !hasCommentIn(module, later.line, later.endLine - 1) &&
                                       !later.parent->is("AugAssign");
    if (!more || !laidOut)
        return bench.leave(node, "the two tests cannot be joined without changing names or losing comments");
    const std::string receiver = module.text(receiverOf(node));
    const bool bare = receiverOf(node).isAny({"Name", "Call", "Attribute", "Subscript"}) &&
                      receiver.find('\n') == std::string::npos;
    Change change = {replacing(
        later, fmt::format("{}.select_where(lambda {}: {} and {})", bare ? receiver : "(" + receiver + ")",
                           row, asOperand(first.child("body"), module.text(first.child("body"))),
                           asOperand(second.child("body"), *more)))};
    if (!chained) change.push_back(absorbing(bench, statement));
    return Rewrite{"two filters in a row are made in one pass", {{&module, change}}};
}

std::optional<Rewrite> splitOnce(const Workbench& bench, const Node& node) {
    const Node& first = testOf(bench, node);
    if (!first || !node.parent->is("Assign") || !assignedName(*node.parent) || !receiverOf(node).is("Name"))
        return {};
    const Module& module = bench.module;
    const Node& statement = *node.parent;
    const Node& next = nextStatement(statement);
    const Node& second = testOf(bench, next.child("value"));
    const std::string& kept = assignedName(statement)["id"];
    if (!second || !next.is("Assign") || !assignedName(next) ||
        module.text(receiverOf(next.child("value"))) != receiverOf(node)["id"] ||
        !areOpposite(module, first, second)) {
        return {};
    }
    // A function that the test calls could read a global that the first statement sets.
    if (anyIn(next, [&](const Node& part) { return part["id"] == kept; }) ||
        (module.scopes.of(assignedName(statement)).captured &&
         anyIn(second, [](const Node& part) { return part.isAny({"Call", "Attribute"}); }))) {
        return bench.leave(node, "the second filter may depend on the first one's result");
    }
    if (const std::string why = whyNotBothPure(bench, first, second); !why.empty())
        return bench.leave(node, why);
    if (!bench.layout.standsAlone(next) || hasCommentIn(module, next.line, next.endLine - 1) ||
        bench.project.definesMethod("split_where")) {
        return bench.leave(node,
                           "the second filter cannot be taken out without losing what shares its lines");
    }
    const std::size_t methodEnd = node.child("func").end;
    const Change change = {replacing(assignedName(statement), kept + ", " + assignedName(next)["id"]),
                           {methodEnd - methodOf(node).size(), methodEnd, "split_where"},
                           absorbing(bench, next)};
    return Rewrite{"a test and its negation are made in one pass", {{&module, change}}};
}

}  // namespace stagescope::advice
