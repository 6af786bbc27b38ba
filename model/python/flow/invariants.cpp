#include "model/python/flow/invariants.h"

#include "model/base/word_lists.h"
#include "model/python/edits.h"
#include "model/python/effects/purity.h"
#include "model/python/fix.h"
#include "model/python/flow/bindings.h"
#include "model/python/flow/loops.h"
#include "model/python/imports.h"

namespace stagescope::python {
namespace {

/// The loops around the node, the outermost first. A lambda that a call is given counts as one.
Nodes repeatersOf(const Node& node) {
    const Node* lambda = &scopeOf(node);
    while (isComprehension(*lambda)) lambda = &scopeOf(*lambda);
    if (!lambda->is("Lambda")) return loopsToPrepareFor(node);
    if (!isAmong(methodOf(*lambda->parent), "apply map agg transform filter") ||
        statementOf(node).is("While") || &scopeOf(*lambda) != &scopeOf(statementOf(node)))
        return {};
    Nodes repeaters = loopsToPrepareFor(*lambda);
    repeaters.push_back(lambda);
    return repeaters;
}

/// `except` is a variable that may vary.
bool isSteadyIn(const Code& value, const Node& loop, const Variable* except = nullptr) {
    return onlyWorksOutValue(value) && !anyIn(*value, [&](const Node& node) {
               if (!node.is("Name")) return false;
               const Variable& variable = value.at(node).variable();
               if (&variable == except || value->contains(*variable.scope) ||
                   !importedName(*value.module, node).empty())
                   return false;
               return variable.shared || variable.isBoundIn(loop) ||
                      mayChangeObject(value.at(loop), variable);
           });
}

/// Whether one object can serve every turn. A loop uses up an iterator, and may change a new table or list.
bool canBeShared(const Code& value, const Node& loop) {
    const std::string& callee = lastNameOf(value->child("func"));
    if (isAmong(callee,
                "zip enumerate finditer items iterrows itertuples copy DataFrame Series zeros ones full") ||
        keywordArgument(*value, "chunksize") || keywordArgument(*value, "iterator"))
        return false;
    const bool isOneValue = isAmong(callee,
                                    "len sum mean median std var min max count nunique quantile float int "
                                    "str round sqrt log exp strptime compile");
    const Node& taker =
        value->parent->isAny({"keyword", "Attribute"}) ? *value->parent->parent : *value->parent;
    const bool isHandedOn =
        taker.is("Call") && (!value->parent->is("Attribute") || value->parent->field == "func");
    if (!isOneValue && isHandedOn && !isHarmlessCall(value.at(taker)) &&
        !callsBuiltin(value.at(taker), {"print"}))
        return false;
    const Code name = value.at(assignedName(*value->parent));
    if (value->parent->is("Assign"))
        return name && !mayChangeObject(value.at(loop), name.variable()) &&
               std::ranges::none_of(name.variable().bindings,
                                    [](const Node* binding) { return binding->parent->is("AugAssign"); });
    return true;
}

bool isWorthAName(const Node& node) {
    const bool isCalled = node.field == "func";
    const bool isIndexer = isAmong(node["attr"], "loc iloc at iat str dt");
    return !isCalled && !isIndexer && !isInFormattedString(node) && node["ctx"] != "Store" &&
           node["ctx"] != "Del" &&
           node.isAny(
               {"Call", "Subscript", "Attribute", "BinOp", "Compare", "ListComp", "SetComp", "DictComp"}) &&
           !node.parent->is("Expr");
}

std::optional<Invariant> largestIn(const Code& code, const Node& loop, const Node& inner) {
    const Variable* item = inner ? &code.at(inner.child("target")).variable() : nullptr;
    Code largest;
    for (Code part = code;
         &statementOf(*part) != part.node && part.node != &loop && isSteadyIn(part, loop, item);
         part = part.parent()) {
        if (isWorthAName(*part) && canBeShared(part, loop)) largest = part;
    }
    const Code statement = code.at(statementOf(loop));
    if (!largest || scopeOf(*statement).is("ClassDef") || !Layout(*code.module).standsAlone(*statement))
        return {};
    return Invariant{largest, statement, code.at(inner)};
}

/// Whether the code takes something out of the value, or works something out from it, and lets it go.
bool isOnlyLookedInto(const Code& value) {
    const Node* whole = value.node;
    while (whole->field == "value" && whole->parent->isAny({"Attribute", "Subscript"})) whole = whole->parent;
    const bool isPartOrOperand =
        whole != value.node || value->parent->isAny({"Call", "BinOp", "Compare", "Subscript"});
    const bool mayBeKeptAsView = whole->child("slice").is("Slice") && whole->parent->is("Assign");
    return isPartOrOperand && !mayBeKeptAsView && (*whole)["ctx"] != "Store" && (*whole)["ctx"] != "Del" &&
           (whole->field != "func" || isHarmlessCall(value.at(*whole->parent))) &&
           canBeShared(value, statementOf(*value));
}

/// Whether the code calls a function of the user's, or hands one of the value's variables or files to another
/// that may change it.
bool mayChangeUnseen(const Code& value, const Node& code) {
    const bool readsFile = anyIn(*value, [](const Node& node) {
        return node.field == "func" && (lastNameOf(node).starts_with("read") || lastNameOf(node) == "load");
    });
    const auto isOfValue = [&](const Node* given) {
        const Node& argument = given->is("keyword") ? given->child("value") : *given;
        return given->field != "func" && argument.is("Name") && anyIn(*value, [&](const Node& node) {
                   return node["id"] == argument["id"] && node.field == "value";
               });
    };
    return anyIn(code, [&](const Node& node) {
        const Code call = value.at(node);
        if (!node.is("Call") || isHarmlessCall(call) || callsBuiltin(call, {"print"})) return false;
        const bool isUsers =
            node.child("func").is("Name") && !value.module->scopes.isBuiltin(node.child("func"));
        return readsFile || isUsers || std::ranges::any_of(node.children, isOfValue);
    });
}

}  // namespace

std::vector<Code> withItsCopies(const Code& value) {
    if (!isWorthAName(*value) || !canComeBeforeItsStatement(value) || !isOnlyLookedInto(value) ||
        scopeOf(*value).is("ClassDef"))
        return {};
    const std::string text = value.text();
    std::vector<Code> copies;
    for (const Node* statement = &statementOf(*value); *statement; statement = &nextStatement(*statement)) {
        const auto staysTheSame = [&](const Node& code) {
            return isSteadyIn(value, code) && !mayChangeUnseen(value, code);
        };
        const bool isSteady = staysTheSame(*statement);
        // An assignment works out its value before it changes anything.
        const Node& part = !isSteady && statement->is("Assign") ? statement->child("value") : *statement;
        for (const Node* node : isSteady || staysTheSame(part) ? part.all() : Nodes()) {
            const Code copy = value.at(*node);
            if (node->kind == value->kind && node->begin >= value->begin &&
                node->end - node->begin == text.size() && copy.text() == text &&
                &scopeOf(*node) == &scopeOf(*value) && isWorthAName(*node) && isOnlyLookedInto(copy))
                copies.push_back(copy);
        }
        if (!isSteady) break;
    }
    return std::ranges::count(copies, value) > 0 ? copies : std::vector<Code>();
}

std::optional<Invariant> invariantAround(const Code& code) {
    const Nodes loops = repeatersOf(*code);
    for (const Node* loop : loops) {
        if (std::optional<Invariant> invariant = largestIn(code, *loop, noNode())) return invariant;
    }
    for (auto outer = loops.begin(); outer != loops.end(); ++outer) {
        for (auto inner = outer + 1; inner != loops.end(); ++inner) {
            const Code item = code.at((*inner)->child("target"));
            const Code items = code.at((*inner)->child("iter"));
            const bool isSetOnce =
                item->is("Name") && std::ranges::count_if(item.variable().bindings, [&](const Node* binding) {
                                        return (*inner)->contains(*binding);
                                    }) == 1;
            if (!(*inner)->is("For") || !isSetOnce || !isSteadyIn(items, **outer)) continue;
            if (std::optional<Invariant> invariant = largestIn(code, **outer, **inner)) return invariant;
        }
    }
    return {};
}

}  // namespace stagescope::python
