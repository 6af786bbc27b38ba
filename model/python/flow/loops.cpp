#include "model/python/flow/loops.h"

#include "model/python/edits.h"
#include "model/python/flow/bindings.h"

namespace stagescope::python {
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

Nodes loopsToPrepareFor(const Node& node) {
    Nodes loops = loopsAround(node);
    std::erase_if(loops, [](const Node* loop) {
        const Node& statement = statementOf(*loop);
        return loop != &statement && (&scopeOf(*loop) != &scopeOf(statement) || statement.is("While"));
    });
    std::ranges::reverse(loops);
    return loops;
}

const Node& loopToPrepareFor(const Code& code, const std::vector<Phrase>& phrases) {
    for (const Node* loop : loopsToPrepareFor(*code)) {
        const Node& statement = statementOf(*loop);
        const auto staysTheSame = [&](const Phrase& phrase) { return staysTheSameIn(phrase, *loop); };
        if (!std::ranges::all_of(phrases, staysTheSame)) continue;
        const auto guarded = [&](const Phrase& phrase) { return isGuarded(code, statement, phrase); };
        const bool fits = !scopeOf(statement).is("ClassDef") && Layout(*code.module).standsAlone(statement) &&
                          std::ranges::none_of(phrases, guarded);
        return fits ? *loop : noNode();
    }
    return noNode();
}

bool isRepeated(const CallChain& chain, std::size_t level, const Node& node) {
    if (!loopsAround(node).empty()) return true;
    return level + 1 < chain.size() && isRepeated(chain, level + 1, *chain[level + 1]);
}

std::optional<Nodes> readsInLoop(const Code& target) {
    const Node& loop = loopOfTarget(*target);
    if (!loop || !target->is("Name")) return {};
    const Nodes reads = readsOf(target);
    const bool staysInLoop =
        std::ranges::all_of(reads, [&](const Node* read) { return loop.contains(*read); });
    return staysInLoop && !target.variable().shared && !isReadIndirectly(target) ? std::optional(reads)
                                                                                 : std::nullopt;
}

bool mayBeCaught(const CallChain& chain, std::size_t level) {
    for (const Node* part = chain[level].node; part->parent && !part->isFunction(); part = part->parent) {
        if (part->field == "body" && part->parent->child("handlers")) return true;
    }
    return level > 0 && mayBeCaught(chain, level - 1);
}

}  // namespace stagescope::python
