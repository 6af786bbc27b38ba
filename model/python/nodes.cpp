#include "model/python/nodes.h"

#include <algorithm>
#include <utility>

namespace stagescope::python {
namespace {

bool opensScopeFor(const Node& parent, const Node& child, const Node* grandchild) {
    if (parent.isFunction() || parent.isAny({"Lambda", "ClassDef"})) return child.field == "body";
    if (!isComprehension(parent)) return parent.is("Module");
    const bool isFirstIterable =
        &child == &parent.child("generators") && grandchild && grandchild->field == "iter";
    return !isFirstIterable;
}

}  // namespace

const Node& noNode() {
    static const Node none;
    return none;
}

bool isComprehension(const Node& node) {
    return node.isAny({"ListComp", "SetComp", "DictComp", "GeneratorExp"});
}

bool isLoop(const Node& node) {
    return node.isAny({"For", "AsyncFor", "While"});
}

const Node& scopeOf(const Node& node) {
    const Node* grandchild = nullptr;
    const Node* child = &node;
    for (; child->parent; grandchild = std::exchange(child, child->parent)) {
        if (opensScopeFor(*child->parent, *child, grandchild)) return *child->parent;
    }
    return *child;
}

const Node& statementOf(const Node& node) {
    const Node* found = &node;
    const auto isStatement = [](const Node& one) {
        return (one.field == "body" || one.field == "orelse" || one.field == "finalbody") &&
               !one.parent->isAny({"Lambda", "IfExp"});
    };
    while (found->parent && !isStatement(*found)) found = found->parent;
    return *found;
}

Nodes blockOf(const Node& statement) {
    return statement.parent->list(statement.field);
}

const Node& nextStatement(const Node& statement) {
    const Nodes block = blockOf(statement);
    const auto next = std::find(block.begin(), block.end(), &statement) + 1;
    return next < block.end() ? **next : noNode();
}

const Node& assignedName(const Node& statement) {
    const bool single = statement.is("Assign") ? statement.list("targets").size() == 1
                                               : statement.is("AnnAssign") && statement.child("value");
    const Node& target = statement.child(statement.is("Assign") ? Field("targets") : Field("target"));
    return single && target.is("Name") ? target : noNode();
}

bool anyIn(const Node& node, const std::function<bool(const Node&)>& holds) {
    const Nodes all = node.all();
    return std::any_of(all.begin(), all.end(), [&](const Node* one) { return holds(*one); });
}

const std::string& methodOf(const Node& call) {
    return call.child("func")["attr"];
}

const Node& receiverOf(const Node& call) {
    return call.child("func").child("value");
}

const Node& argumentOf(const Node& call, std::size_t position, std::string_view keyword) {
    if (const Nodes given = call.list("args"); position < given.size()) return *given[position];
    return keywordArgument(call, keyword);
}

const Node& keywordArgument(const Node& call, std::string_view keyword) {
    for (const Node* named : call.list("keywords")) {
        if ((*named)["arg"] == keyword) return named->child("value");
    }
    return noNode();
}

std::size_t argumentCount(const Node& call) {
    return call.list("args").size() + call.list("keywords").size();
}

bool hasUnpackedArguments(const Node& call) {
    return std::any_of(call.children.begin(), call.children.end(), [](const Node* child) {
        return child->is("Starred") || (child->is("keyword") && (*child)["arg"].empty());
    });
}

const Node& callOn(const Node& receiver) {
    const Node* attribute = receiver.parent;
    return attribute && attribute->is("Attribute") && attribute->field == "func" ? *attribute->parent
                                                                                 : noNode();
}

bool isText(const Node& node) {
    return node.is("Constant") && node["type"] == "str";
}

bool isMembershipTest(const Node& node) {
    return node["ops"] == "In" || node["ops"] == "NotIn";
}

bool isInFormattedString(const Node& node) {
    return node.parent &&
           (node.parent->isAny({"JoinedStr", "TemplateStr"}) || isInFormattedString(*node.parent));
}

bool mayCatchErrorsOf(const Node& statement) {
    for (const Node* outer = &statement; outer && !outer->isFunction(); outer = outer->parent) {
        if (outer->isAny({"Try", "TryStar", "With", "AsyncWith"})) return true;
    }
    return false;
}

Nodes loopsAround(const Node& node) {
    Nodes loops;
    for (const Node *inner = &node, *outer = node.parent;
         outer && !outer->isFunction() && !outer->isAny({"Lambda", "ClassDef"});
         inner = std::exchange(outer, outer->parent)) {
        if (isLoop(*outer) && inner->field != "iter" && inner->field != "orelse") loops.push_back(outer);
        if (isComprehension(*outer) && !outer->child("generators").child("iter").contains(node))
            loops.push_back(outer);
    }
    return loops;
}

Nodes bodyOf(const Node& function) {
    Nodes body = function.list("body");
    if (body.size() > 1 && body.front()->is("Expr") && isText(body.front()->child("value")))
        body.erase(body.begin());
    return body;
}

const Node& onlyReturnOf(const Node& function) {
    const Nodes body = bodyOf(function);
    return body.size() == 1 && body.front()->is("Return") ? body.front()->child("value") : noNode();
}

const Node& functionAround(const Node& node) {
    for (const Node* outer = node.parent; outer; outer = outer->parent) {
        if (outer->isFunction()) return *outer;
    }
    return noNode();
}

const std::string& lastNameOf(const Node& expression) {
    return expression[expression.is("Name") ? Attribute("id") : Attribute("attr")];
}

std::size_t startOfLastName(const Node& expression) {
    return expression.end - lastNameOf(expression).size();
}

}  // namespace stagescope::python
