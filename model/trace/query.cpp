// Tests an event against a query.
#include "model/trace/query.h"

#include <algorithm>

#include "model/trace/query/query_functions.h"
#include "model/trace/query/query_pattern.h"

namespace stagescope::trace {
namespace {

using Op = QueryNode::Op;

Value childOf(const Value& parent, std::string_view key) {
    if (parent.kind() != Value::Kind::Array) return parent.member(key);
    const Value position = unquoted(Value::ofText(key));
    return position.isNumber() ? elementAt(parent, position.integer()) : Value();
}

Value follow(Value value, std::string_view path) {
    while (value && !path.empty()) {
        const std::size_t firstDot = std::min(path.find('.'), path.size());
        std::size_t end = firstDot;
        Value child = childOf(value, path.substr(0, end));
        // A key may hold dots itself, as the names of counters do. The longest is tried first.
        for (std::size_t longer = path.size(); !child && longer > firstDot;
             longer = path.rfind('.', longer - 1)) {
            end = longer;
            child = value.member(path.substr(0, end));
        }
        value = child;
        path.remove_prefix(std::min(end + 1, path.size()));
    }
    return value;
}

Value fieldOf(const QueryNode& field, const Event& event) {
    if (field.slot != Slot::None) return event[field.slot];
    const Value top = Value::ofFields(event.fields);
    // Only inside args, which is what the index knows of.
    if (constexpr std::string_view args = "args."; field.path.starts_with(args))
        return follow(top.member("args"), std::string_view(field.path).substr(args.size()));
    const Value value = follow(top, field.path);
    return value || !field.isBare ? value : follow(Value::ofFields(event.args), field.path);
}

class Evaluation {
public:
    explicit Evaluation(const Event& event, Value element = {}) : event_(event), element_(element) {}

    bool holds(const QueryNode& node) {
        const auto operandHolds = [&](const QueryNode& operand) { return holds(operand); };
        switch (node.op) {
            case Op::And: return std::all_of(node.operands.begin(), node.operands.end(), operandHolds);
            case Op::Or: return std::any_of(node.operands.begin(), node.operands.end(), operandHolds);
            case Op::Not: return !holds(node.subject());
            case Op::Constant:
            case Op::Field:
            case Op::Element:
            case Op::Call: return valueOf(node) == Value::ofBool(true);
            default: return passes(valueOf(node.subject()), node);
        }
    }

private:
    Value valueOf(const QueryNode& node) {
        if (node.op == Op::Constant) return node.constant;
        if (node.op == Op::Field) return fieldOf(node, event_);
        if (node.op == Op::Element) return follow(element_, node.path);
        return node.op == Op::Call ? call(node) : Value::ofBool(holds(node));
    }

    Value call(const QueryNode& node) {
        std::vector<Value> arguments;
        arguments.reserve(node.operands.size());
        for (const QueryNode& operand : node.operands) arguments.push_back(valueOf(operand));
        return node.function->apply({arguments, texts_});
    }

    bool passes(const Value& subject, const QueryNode& test) {
        const auto operand = [&](std::size_t number) { return valueOf(test.operands[number]); };
        switch (test.op) {
            case Op::In:
                return std::any_of(test.operands.begin() + 1, test.operands.end(),
                                   [&](const QueryNode& other) { return subject == valueOf(other); });
            case Op::NotIn: return differs(subject, test.others());
            case Op::Less: return subject < operand(1);
            case Op::LessOrEqual: return subject <= operand(1);
            case Op::Greater: return subject > operand(1);
            case Op::GreaterOrEqual: return subject >= operand(1);
            case Op::Between: return subject >= operand(1) && subject <= operand(2);
            case Op::NotBetween: return subject < operand(1) || subject > operand(2);
            case Op::Matches:
            case Op::NotMatches:
                return subject.kind() == Value::Kind::Text &&
                       test.pattern->matches(subject.text()) == (test.op == Op::Matches);
            case Op::IsNull: return subject.kind() == Value::Kind::Null;
            case Op::IsMissing: return !subject;
            default: return elementsPass(subject, test);
        }
    }

    /// It equals none of them, and can be compared with at least one.
    bool differs(const Value& subject, std::span<const QueryNode> others) {
        bool comparable = false;
        for (const QueryNode& other : others) {
            const std::partial_ordering order = subject <=> valueOf(other);
            if (order == std::partial_ordering::equivalent) return false;
            comparable = comparable || order != std::partial_ordering::unordered;
        }
        return comparable;
    }

    bool elementsPass(const Value& array, const QueryNode& test) {
        if (array.kind() != Value::Kind::Array) return false;
        const std::vector<Value> elements = array.elements();
        const auto passes = [&](const Value& element) {
            return Evaluation(event_, element).holds(test.operands[1]);
        };
        return test.op == Op::Any ? std::any_of(elements.begin(), elements.end(), passes)
                                  : std::all_of(elements.begin(), elements.end(), passes);
    }

    const Event& event_;
    Value element_;
    std::forward_list<std::string> texts_;
};

}  // namespace

bool Query::matches(const Event& event) const {
    if (equalities_.empty()) return Evaluation(event).holds(root_);
    return std::all_of(equalities_.begin(), equalities_.end(), [&](const QueryNode* node) {
        return fieldOf(node->subject(), event) == node->operands[1].constant;
    });
}

}  // namespace stagescope::trace
