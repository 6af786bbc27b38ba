#include "model/trace/query.h"

#include <algorithm>
#include <cstring>

namespace stagescope::trace {
namespace {

using Op = Query::Node::Op;
using Verdict = Query::Verdict;

Value fieldOf(const Query::Node& node, const Event& event) {
    return node.slot != Slot::None ? event[node.slot] : event.find(node.path);
}

const FieldStatistics* statisticsOf(const Query::Node& node, const ChunkStatistics& chunk) {
    Slot slot = node.slot;
    if (node.path.size() == 2 && node.path[0] == "args" && node.path[1].ends_with("hash") &&
        !chunk.hashesAtTop) {
        slot = slotOf(node.path[1]);
    }
    const auto index = static_cast<std::size_t>(slot);
    return index < indexedSlots ? &chunk.fields[index] : nullptr;
}

/// Of the events that have the field.
Verdict judgeMembership(const Query::Node& node, const FieldStatistics& field) {
    const auto any = [&](auto holds) { return std::any_of(node.values.begin(), node.values.end(), holds); };
    if (any([&](const Value& value) { return value.json() == field.only; })) return Verdict::All;
    return any([&](const Value& value) { return field.mayHold(value); }) ? Verdict::Some : Verdict::None;
}

/// The range is rounded, so only strict inequalities prove anything.
Verdict judgeOrder(const Query::Node& node, const FieldStatistics& field) {
    if (!node.values.front().isNumber()) return Verdict::Some;
    const double bound = node.values.front().real();
    const bool wantsLess = node.op == Op::Less || node.op == Op::LessOrEqual;
    if (wantsLess ? field.least > bound : field.most < bound) return Verdict::None;
    const bool allNumbersPass = wantsLess ? field.most < bound : field.least > bound;
    return allNumbersPass && field.numbers == field.present ? Verdict::All : Verdict::Some;
}

Verdict opposite(Verdict verdict) {
    return verdict == Verdict::Some ? verdict : verdict == Verdict::All ? Verdict::None : Verdict::All;
}

}  // namespace

void Query::findFastPath() {
    std::vector<const Node*> terms = {&root_};
    if (root_.op == Op::And) {
        terms.clear();
        for (const Node& operand : root_.operands) terms.push_back(&operand);
    }
    const auto isEquality = [](const Node* node) { return node->op == Op::In && node->values.size() == 1; };
    for (const Node* term : terms) {
        if (isEquality(term) && term->values.front().text().size() > requiredText_.size())
            requiredText_ = term->values.front().text();
    }
    if (std::all_of(terms.begin(), terms.end(), isEquality)) equalities_ = terms;
}

bool Query::mayMatchLine(std::string_view line) const {
    // A line with an escape could spell the text in another way.
    return memmem(line.data(), line.size(), requiredText_.data(), requiredText_.size()) != nullptr ||
           line.find('\\') != std::string_view::npos;
}

bool Query::matches(const Event& event) const {
    if (equalities_.empty()) return test(root_, event);
    return std::all_of(equalities_.begin(), equalities_.end(),
                       [&](const Node* node) { return fieldOf(*node, event) == node->values.front(); });
}

bool Query::test(const Node& node, const Event& event) {
    const auto holds = [&](const Node& operand) { return test(operand, event); };
    if (node.op == Op::And) return std::all_of(node.operands.begin(), node.operands.end(), holds);
    if (node.op == Op::Or) return std::any_of(node.operands.begin(), node.operands.end(), holds);
    if (node.op == Op::Not) return !holds(node.operands.front());
    const Value field = fieldOf(node, event);
    if (!field) return false;
    switch (node.op) {
        case Op::Less: return field < node.values.front();
        case Op::LessOrEqual: return field <= node.values.front();
        case Op::Greater: return field > node.values.front();
        case Op::GreaterOrEqual: return field >= node.values.front();
        default:
            return (std::find(node.values.begin(), node.values.end(), field) != node.values.end()) ==
                   (node.op == Op::In);
    }
}

Verdict Query::judge(const Node& node, const ChunkStatistics& chunk) {
    if (node.op == Op::Not) return opposite(judge(node.operands.front(), chunk));
    if (node.op == Op::And || node.op == Op::Or) {
        Verdict verdict = node.op == Op::And ? Verdict::All : Verdict::None;
        for (const Node& operand : node.operands) {
            const Verdict one = judge(operand, chunk);
            verdict = node.op == Op::And ? std::min(verdict, one) : std::max(verdict, one);
        }
        return verdict;
    }
    const FieldStatistics* field = statisticsOf(node, chunk);
    if (!field) return Verdict::Some;
    if (field->present == 0) return Verdict::None;
    const Verdict verdict = node.op == Op::In      ? judgeMembership(node, *field)
                            : node.op == Op::NotIn ? opposite(judgeMembership(node, *field))
                                                   : judgeOrder(node, *field);
    return verdict == Verdict::All && field->present < chunk.events ? Verdict::Some : verdict;
}

}  // namespace stagescope::trace
