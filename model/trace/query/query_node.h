// The syntax tree of a query.
#pragma once

#include "model/trace/event.h"

namespace stagescope::trace {

class Pattern;
struct QueryFunction;

/// One operator or operand of a parsed query.
struct QueryNode {
    enum class Op {
        And,
        Or,
        Not,
        Any,  // of the elements of the first operand, tested by the second
        All,
        // These test the first operand, against the others if there are any.
        In,  // == is In with one value
        NotIn,
        Less,
        LessOrEqual,
        Greater,
        GreaterOrEqual,
        Between,
        NotBetween,
        Matches,
        NotMatches,
        IsNull,
        IsMissing,
        // These give values.
        Constant,
        Field,
        Element,  // the one that the nearest Any or All has reached, or a path inside it
        Call
    };

    Op op = Op::And;
    std::vector<QueryNode> operands;
    Value constant;
    std::string path;        // keys and positions, joined by dots
    bool isBare = false;     // the path is tried in args too
    Slot slot = Slot::None;  // if the path is a bare name that has one
    std::shared_ptr<const Pattern> pattern;
    const QueryFunction* function = nullptr;

    [[nodiscard]] const QueryNode& subject() const { return operands.front(); }
    [[nodiscard]] std::span<const QueryNode> others() const { return std::span(operands).subspan(1); }
};

}  // namespace stagescope::trace
