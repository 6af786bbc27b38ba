// What a query can tell of a chunk or a line without reading its events.
#include <algorithm>
#include <cstring>

#include "model/trace/query.h"
#include "model/trace/query/query_pattern.h"

namespace stagescope::trace {
namespace {

using Op = QueryNode::Op;
using Verdict = Query::Verdict;

/// Whether it tests a field against nothing but constants. Nothing is known of any other test.
bool isPlainTest(const QueryNode& node) {
    const auto isConstant = [](const QueryNode& operand) { return operand.op == Op::Constant; };
    return node.op >= Op::In && node.op <= Op::IsMissing && node.subject().op == Op::Field &&
           std::ranges::all_of(node.others(), isConstant);
}

const FieldStatistics* statisticsOf(const QueryNode& field, const ChunkStatistics& chunk) {
    Slot slot = field.slot;
    if (field.path == "args.fhash" && !chunk.hashesAtTop) slot = Slot::Fhash;
    if (field.path == "args.hhash" && !chunk.hashesAtTop) slot = Slot::Hhash;
    const auto index = static_cast<std::size_t>(slot);
    return index < indexedSlots ? &chunk.fields[index] : nullptr;
}

Verdict opposite(Verdict verdict) {
    if (verdict == Verdict::Some) return verdict;
    return verdict == Verdict::All ? Verdict::None : Verdict::All;
}

bool anyConstant(const QueryNode& test, auto holds) {
    return std::ranges::any_of(test.others(), [&](const QueryNode& other) { return holds(other.constant); });
}

Verdict judgeMembership(const QueryNode& test, const FieldStatistics& field) {
    if (anyConstant(test, [&](const Value& value) { return value.json() == field.only; }))
        return Verdict::All;
    return anyConstant(test, [&](const Value& value) { return field.mayHold(value); }) ? Verdict::Some
                                                                                       : Verdict::None;
}

/// A value differs only from constants of its own type.
Verdict judgeDifference(const QueryNode& test, const FieldStatistics& field) {
    const bool allComparable = anyConstant(test, [&](const Value& value) {
        return value.isNumber() ? field.numbers == field.present
                                : value.kind() == Value::Kind::Text && field.only.starts_with('"');
    });
    const Verdict verdict = opposite(judgeMembership(test, field));
    return verdict == Verdict::All && !allComparable ? Verdict::Some : verdict;
}

/// The range is rounded, so only strict inequalities prove anything.
Verdict judgeOrder(bool wantsLess, const QueryNode& limit, const FieldStatistics& field) {
    if (!limit.constant.isNumber()) return Verdict::Some;
    const double bound = limit.constant.real();
    if (wantsLess ? field.least > bound : field.most < bound) return Verdict::None;
    const bool allNumbersPass = wantsLess ? field.most < bound : field.least > bound;
    return allNumbersPass && field.numbers == field.present ? Verdict::All : Verdict::Some;
}

/// A Bloom filter cannot answer for a pattern, but a chunk's only text can be tried.
Verdict judgePattern(const QueryNode& test, const FieldStatistics& field) {
    if (field.numbers == field.present) return Verdict::None;
    const std::string_view json = field.only;
    if (json.size() < 2 || json.front() != '"' || json.find('\\') != std::string_view::npos)
        return Verdict::Some;
    const bool matches = test.pattern->matches(json.substr(1, json.size() - 2));
    return matches == (test.op == Op::Matches) ? Verdict::All : Verdict::None;
}

/// Of the events that have the field.
Verdict judgeValues(const QueryNode& test, const FieldStatistics& field) {
    const auto below = [&](std::size_t operand) { return judgeOrder(true, test.operands[operand], field); };
    const auto above = [&](std::size_t operand) { return judgeOrder(false, test.operands[operand], field); };
    switch (test.op) {
        case Op::In: return judgeMembership(test, field);
        case Op::NotIn: return judgeDifference(test, field);
        case Op::Less:
        case Op::LessOrEqual: return below(1);
        case Op::Greater:
        case Op::GreaterOrEqual: return above(1);
        case Op::Between: return std::min(above(1), below(2));
        case Op::NotBetween: return std::max(below(1), above(2));
        case Op::Matches:
        case Op::NotMatches: return judgePattern(test, field);
        case Op::IsNull: return field.numbers == field.present ? Verdict::None : Verdict::Some;
        default: return Verdict::Some;
    }
}

Verdict judgeNode(const QueryNode& node, const ChunkStatistics& chunk) {
    if (node.op == Op::Not) return opposite(judgeNode(node.subject(), chunk));
    if (node.op == Op::And || node.op == Op::Or) {
        Verdict verdict = node.op == Op::And ? Verdict::All : Verdict::None;
        for (const QueryNode& operand : node.operands) {
            const Verdict one = judgeNode(operand, chunk);
            verdict = node.op == Op::And ? std::min(verdict, one) : std::max(verdict, one);
        }
        return verdict;
    }
    const FieldStatistics* field = isPlainTest(node) ? statisticsOf(node.subject(), chunk) : nullptr;
    if (!field) return Verdict::Some;
    const bool allHaveIt = field->present == chunk.events;
    if (node.op == Op::IsMissing) {
        if (allHaveIt) return Verdict::None;
        return field->present == 0 ? Verdict::All : Verdict::Some;
    }
    if (field->present == 0) return Verdict::None;
    const Verdict verdict = judgeValues(node, *field);
    return verdict == Verdict::All && !allHaveIt ? Verdict::Some : verdict;
}

bool isEquality(const QueryNode* node) {
    return node->op == Op::In && node->operands.size() == 2 && isPlainTest(*node);
}

std::string_view textRequiredBy(const QueryNode* term) {
    if (isEquality(term)) return term->operands[1].constant.text();
    if (term->op == Op::Matches && isPlainTest(*term)) return term->pattern->requiredText();
    return {};
}

}  // namespace

Verdict Query::judge(const ChunkStatistics& chunk) const {
    return judgeNode(root_, chunk);
}

void Query::findFastPath() {
    std::vector<const QueryNode*> terms = {&root_};
    if (root_.op == Op::And) {
        terms.clear();
        for (const QueryNode& operand : root_.operands) terms.push_back(&operand);
    }
    for (const QueryNode* term : terms) {
        if (const std::string_view text = textRequiredBy(term); text.size() > requiredText_.size())
            requiredText_ = text;
    }
    if (std::all_of(terms.begin(), terms.end(), isEquality)) equalities_ = terms;
}

bool Query::mayMatchLine(std::string_view line) const {
    // A line with an escape could spell the text in another way.
    return memmem(line.data(), line.size(), requiredText_.data(), requiredText_.size()) != nullptr ||
           line.find('\\') != std::string_view::npos;
}

}  // namespace stagescope::trace
