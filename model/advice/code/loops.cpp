#include "model/advice/code/loops.h"

#include "model/python/edits.h"

namespace stagescope::advice {
namespace {

/// In `for ...: if table: table.select(...)` the table may be None, and cannot be used before the loop.
bool isGuarded(const Code& code, const Node& statement, const Phrase& phrase) {
    for (const Node* part : statement.all()) {
        const bool isTest = part->field == "test" || part->field == "ifs" ||
                            (part->parent->is("BoolOp") && part->end <= code->begin);
        if (!isTest || part->begin > code->begin || part->contains(*code)) continue;
        const auto isThePhrase = [&](const Node& node) {
            return node.isAny({"Name", "Attribute"}) &&
                   !node.parent->isAny({"Attribute", "Subscript", "Call"}) &&
                   code.at(node).text() == phrase.text;
        };
        if (anyIn(*part, isThePhrase)) return true;
    }
    return false;
}

const Node& loopOfTarget(const Node& target) {
    const Node* part = &target;
    while (part->parent->is("Tuple")) part = part->parent;
    if (part->field != "target" || !part->parent->isAny({"For", "comprehension"})) return noNode();
    return part->parent->is("For") ? *part->parent : *part->parent->parent;
}

}  // namespace

bool staysTheSameIn(const Phrase& phrase, const Node& loop) {
    if (phrase.has({"Call", "NamedExpr", "Await"})) return false;
    std::set<std::string> stored;
    const Module* module = phrase.parts.empty() ? nullptr : phrase.parts.front().module;
    for (const Node* node : module ? loop.all() : Nodes()) {
        if (node->isAny({"Attribute", "Subscript"}) && (*node)["ctx"] != "Load")
            stored.insert(module->text(*node));
    }
    const auto isStart = [&](const std::string& target) {
        return phrase.text == target || phrase.text.starts_with(target + ".") ||
               phrase.text.starts_with(target + "[");
    };
    const auto varies = [&](const Node& node) {
        return node.is("Name") && (module->scopes.of(node).isBoundIn(loop) || module->scopes.of(node).shared);
    };
    return std::ranges::none_of(stored, isStart) &&
           std::ranges::none_of(phrase.parts, [&](const Code& part) { return anyIn(*part, varies); });
}

const Node& loopToPrepareFor(const Code& code, const std::vector<Phrase>& phrases) {
    const Node* found = &noNode();
    for (const Node* loop : loopsAround(*code)) {
        const auto staysTheSame = [&](const Phrase& phrase) { return staysTheSameIn(phrase, *loop); };
        if (!std::ranges::all_of(phrases, staysTheSame)) break;
        found = loop;
    }
    if (!*found) return noNode();
    const Node& statement = statementOf(*found);
    const bool isInnerPart =
        found != &statement && (&scopeOf(*found) != &scopeOf(statement) || statement.is("While"));
    const auto guarded = [&](const Phrase& phrase) { return isGuarded(code, statement, phrase); };
    const bool fits = !isInnerPart && !scopeOf(statement).is("ClassDef") &&
                      Layout(*code.module).standsAlone(statement) && std::ranges::none_of(phrases, guarded);
    return fits ? *found : noNode();
}

bool isRepeated(const CallChain& chain, std::size_t level, const Node& node) {
    if (!loopsAround(node).empty()) return true;
    return level + 1 < chain.size() && isRepeated(chain, level + 1, *chain[level + 1]);
}

std::optional<Nodes> readsInLoop(const Code& target) {
    const Node& loop = loopOfTarget(*target);
    if (!loop || !target->is("Name")) return {};
    const Variable& variable = target.variable();
    if (variable.shared || isReadIndirectly(target)) return {};
    Nodes reads;
    for (const Node* load : variable.loads) {
        const auto isInItsLoop = [&](const Node* binding) { return loopOfTarget(*binding).contains(*load); };
        if (loop.contains(*load)) {
            reads.push_back(load);
        } else if (std::ranges::none_of(variable.bindings, isInItsLoop)) {
            const auto isAssignedSince = [&](const Node* binding) {
                return loop.end < binding->begin && statementOf(*binding).end <= load->begin &&
                       statementOf(*binding).parent->contains(*load);
            };
            const bool isEarlier =
                load->end < loop.begin && loopsAround(loop).empty() && &scopeOf(*load) == variable.scope;
            if (!isEarlier && std::ranges::none_of(variable.bindings, isAssignedSince)) return {};
        }
    }
    return reads;
}

bool mayBeCaught(const CallChain& chain, std::size_t level) {
    for (const Node* part = chain[level].node; part->parent && !part->isFunction(); part = part->parent) {
        if (part->field == "body" && part->parent->child("handlers")) return true;
    }
    return level > 0 && mayBeCaught(chain, level - 1);
}

}  // namespace stagescope::advice
