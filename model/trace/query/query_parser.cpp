#include <algorithm>

#include "model/base/text.h"
#include "model/trace/query.h"
#include "model/trace/query/query_functions.h"
#include "model/trace/query/query_pattern.h"
#include "model/trace/query/query_scanner.h"

namespace stagescope::trace {
namespace {

using Node = QueryNode;
using Op = Node::Op;

// Each one deepens the tree, which is walked by recursion.
constexpr int maxArithmeticOperators = 256;

template <class... Operands>
Node nodeOf(Op op, Operands... operands) {
    Node node{op};
    (node.operands.push_back(std::move(operands)), ...);
    return node;
}

Node constantOf(Value value) {
    return {.op = Op::Constant, .constant = value};
}

/// `any(list)` or `all(list)`, before the comparison after it has become its test.
bool lacksTest(const Node& node) {
    return (node.op == Op::Any || node.op == Op::All) && node.operands.size() == 1;
}

}  // namespace

/// Recursive descent, from the loosest operator to the tightest:
/// or;  and;  not;  comparisons;  + -;  * / // %;  a leading -;  ??
class QueryParser {
public:
    QueryParser(QueryScanner& scanner, Query& query) : in_(scanner), query_(query) {}

    void parse() {
        query_.root_ = chain(Op::Or);
        if (!in_.atEnd()) in_.fail("expected 'and', 'or' or the end");
        query_.findFastPath();
    }

private:
    Node nested(auto parse) {
        if (++depth_ > maxQueryDepth)
            in_.fail("it is nested deeper than the limit of " + std::to_string(maxQueryDepth));
        Node node = parse();
        --depth_;
        return node;
    }

    Node inner() {
        return nested([&] { return chain(Op::Or); });
    }

    Node chain(Op op) {
        Node node{op};
        do {
            node.operands.push_back(op == Op::Or ? chain(Op::And) : negation());
        } while (in_.takeKeyword(op == Op::Or ? "or" : "and"));
        return node.operands.size() == 1 ? std::move(node.operands.front()) : std::move(node);
    }

    Node negation() {
        if (!in_.takeKeyword("not")) return comparison();
        return nodeOf(Op::Not, nested([&] { return negation(); }));
    }

    Node comparison() {
        const int untestedBefore = untested_;
        const std::size_t start = in_.position();
        Node left = sum();
        Node node;
        if (lacksTest(left)) {
            Node test = testOf(Node{Op::Element});
            node = test.op == Op::Element ? std::move(left) : quantified(std::move(left), std::move(test));
        } else {
            node = testOf(std::move(left));
        }
        if (untested_ > untestedBefore)
            in_.failAt(start, "expected a test of the elements, as in any(list) > 0");
        return node;
    }

    Node quantified(Node quantifier, Node test) {
        --untested_;
        quantifier.operands.push_back(std::move(test));
        return quantifier;
    }

    /// The subject alone if no test follows it.
    Node testOf(Node subject) {
        for (const auto& [symbol, op] : {std::pair("==", Op::In),
                                         {"!=", Op::NotIn},
                                         {"<=", Op::LessOrEqual},
                                         {">=", Op::GreaterOrEqual},
                                         {"<", Op::Less},
                                         {">", Op::Greater}}) {
            if (!in_.take(symbol)) continue;
            Node other = comparedWith(subject);
            return nodeOf(op, std::move(subject), std::move(other));
        }
        for (const std::string_view symbol : {"~*", "~", "!~*", "!~"}) {
            if (in_.take(symbol))
                return regex(std::move(subject), symbol.front() == '!', symbol.back() == '*');
        }
        if (in_.takeKeyword("is")) return presence(std::move(subject));
        const bool negated = in_.takeKeyword("not");
        if (in_.takeKeyword("in")) return membership(std::move(subject), negated);
        if (in_.takeKeyword("between")) return range(std::move(subject), negated);
        if (in_.takeKeyword("like")) return like(std::move(subject), negated, false);
        if (in_.takeKeyword("ilike")) return like(std::move(subject), negated, true);
        if (negated) in_.fail("expected 'in', 'between', 'like' or 'ilike'");
        if (in_.sees("=") || in_.sees("!")) in_.fail("expected ==, !=, !~ or another operator");
        return subject;
    }

    /// Refuses the two slips that would silently select nothing.
    Node comparedWith(const Node& subject) {
        const std::size_t start = in_.position();
        const bool isWord = !in_.peekWord().empty();
        Node other = sum();
        if (other.constant.kind() == Value::Kind::Null) in_.failAt(start, "null is tested with 'is null'");
        if ((subject.slot == Slot::Name || subject.slot == Slot::Cat) && isWord && other.isBare)
            in_.failAt(start, "expected text in quotes, or the name of a field in backticks");
        return other;
    }

    Node presence(Node subject) {
        const bool negated = in_.takeKeyword("not");
        const bool null = in_.takeKeyword("null");
        if (!null && !in_.takeKeyword("missing")) in_.fail("expected 'null' or 'missing'");
        Node node = nodeOf(null ? Op::IsNull : Op::IsMissing, std::move(subject));
        return negated ? nodeOf(Op::Not, std::move(node)) : std::move(node);
    }

    Node membership(Node subject, bool negated) {
        if (subject.constant.kind() == Value::Kind::Text && !in_.sees("["))
            return substring(subject.constant.text(), negated);
        in_.expect("[");
        Node node = nodeOf(negated ? Op::NotIn : Op::In, std::move(subject));
        while (!in_.take("]")) {
            node.operands.push_back(comparedWith(node.subject()));
            if (!in_.take(",") && !in_.sees("]")) in_.fail("expected ',' or ']'");
        }
        return node;
    }

    Node range(Node subject, bool negated) {
        Node low = comparedWith(subject);
        if (!in_.takeKeyword("and")) in_.fail("expected 'and'");
        Node high = comparedWith(subject);
        return nodeOf(negated ? Op::NotBetween : Op::Between, std::move(subject), std::move(low),
                      std::move(high));
    }

    Node match(Node subject, bool negated, std::size_t patternStart, auto compile) {
        Node node = nodeOf(negated ? Op::NotMatches : Op::Matches, std::move(subject));
        try {
            node.pattern = compile();
        } catch (const Pattern::Error& error) {
            in_.failAt(patternStart, std::string("this pattern is not valid: ") + error.what());
        }
        return node;
    }

    Node regex(Node subject, bool negated, bool ignoreCase) {
        const std::size_t start = in_.position();
        const std::string expression = text();
        return match(std::move(subject), negated, start,
                     [&] { return Pattern::regex(expression, ignoreCase); });
    }

    Node like(Node subject, bool negated, bool ignoreCase) {
        const std::size_t start = in_.position();
        const std::string wildcards = text();
        std::optional<char> escape;
        if (in_.takeKeyword("escape")) {
            const std::size_t escapeStart = in_.position();
            const std::string character = text();
            if (character.size() != 1) in_.failAt(escapeStart, "expected one ASCII character");
            escape = character.front();
        }
        return match(std::move(subject), negated, start,
                     [&] { return Pattern::like(wildcards, ignoreCase, escape); });
    }

    Node substring(std::string_view part, bool negated) {
        const std::size_t start = in_.position();
        const auto compile = [&] { return Pattern::substring(part); };
        Node whole = sum();
        if (!lacksTest(whole)) return match(std::move(whole), negated, start, compile);
        return quantified(std::move(whole), match(Node{Op::Element}, negated, start, compile));
    }

    std::string text() {
        std::optional<std::string> content = in_.takeText();
        if (!content) in_.fail("expected text in quotes");
        return std::move(*content);
    }

    template <class... Operands>
    Node operation(std::string_view symbol, Operands... operands) {
        if (++arithmeticOperators_ > maxArithmeticOperators)
            in_.fail("it has more arithmetic operators than the limit of " +
                     std::to_string(maxArithmeticOperators));
        Node node = nodeOf(Op::Call, std::move(operands)...);
        node.function = QueryFunction::named(symbol);
        return node;
    }

    Node leftToRight(std::initializer_list<std::string_view> symbols, Node (QueryParser::*operand)()) {
        Node node = (this->*operand)();
        while (true) {
            const auto* symbol = std::ranges::find_if(symbols, [&](auto each) { return in_.take(each); });
            if (symbol == symbols.end()) return node;
            node = operation(*symbol, std::move(node), (this->*operand)());
        }
    }

    Node sum() { return leftToRight({"+", "-"}, &QueryParser::product); }
    Node product() { return leftToRight({"*", "//", "/", "%"}, &QueryParser::fallback); }
    Node fallback() { return leftToRight({"??"}, &QueryParser::operand); }

    Node operand() {
        const std::size_t start = in_.position();
        if (const auto number = in_.takeNumber()) return constantOf(*number);
        if (auto content = in_.takeText())
            return constantOf(Value::ofText(query_.texts_.emplace_back(std::move(*content))));
        if (in_.takeKeyword("true")) return constantOf(Value::ofBool(true));
        if (in_.takeKeyword("false")) return constantOf(Value::ofBool(false));
        if (in_.takeKeyword("null")) return constantOf(Value::ofNull());
        if (in_.take("-")) return operation("-", nested([&] { return fallback(); }));
        if (in_.take("(")) {
            Node node = inner();
            in_.expect(")");
            return node;
        }
        if (const auto name = in_.takeCall())
            return *name == "any" || *name == "all" ? quantifier(*name == "any" ? Op::Any : Op::All, start)
                                                    : call(*name, start);
        Node node = hasElement_ && in_.take(".") ? element(start) : field();
        if (!in_.take("[")) return node;
        node = operation("[]", std::move(node), inner());
        in_.expect("]");
        return node;
    }

    Node field() {
        if (hasElement_) in_.take("^.");  // dftracer-utils' way to say that it is not of the element
        const auto path = in_.takePath();
        if (!path) in_.fail("expected the name of a field, a number, true, false, or text in quotes");
        return {.op = Op::Field, .path = path->keys, .isBare = path->isBare, .slot = slotOf(path->keys)};
    }

    Node element(std::size_t dot) {
        const bool isFollowed = in_.position() == dot + 1;  // `. in [1]` has no key named "in"
        const auto path = isFollowed ? in_.takePath() : std::nullopt;
        return {.op = Op::Element, .path = path ? path->keys : ""};
    }

    Node quantifier(Op op, std::size_t start) {
        // Each level would multiply the work by the length of an array.
        if (hasElement_) in_.failAt(start, "'any' and 'all' cannot be used inside each other");
        Node node = nodeOf(op, inner());
        if (in_.take(",")) {
            hasElement_ = true;
            node.operands.push_back(inner());
            hasElement_ = false;
        } else {
            ++untested_;
        }
        in_.expect(")");
        return node;
    }

    Node call(std::string_view name, std::size_t start) {
        Node node{.op = Op::Call, .function = QueryFunction::named(name)};
        if (!node.function) in_.failAt(start, "there is no function " + excerpt(name));
        do {
            node.operands.push_back(inner());
        } while (node.operands.size() < node.function->mostArguments && in_.take(","));
        if (node.operands.size() < node.function->fewestArguments)
            in_.fail("expected ',' and another argument");
        in_.expect(")");
        return node;
    }

    QueryScanner& in_;
    Query& query_;
    int depth_ = 0;
    int arithmeticOperators_ = 0;
    bool hasElement_ = false;  // inside the test of a quantifier
    int untested_ = 0;         // quantifiers that still lack their test
};

QueryPtr Query::parse(std::string_view text) {
    QueryScanner scanner(text);
    if (scanner.atEnd()) return nullptr;
    auto query = std::make_shared<Query>();
    QueryParser(scanner, *query).parse();
    return query;
}

}  // namespace stagescope::trace
