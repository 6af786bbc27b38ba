#include <strings.h>

#include <charconv>
#include <cmath>

#include "model/base/text.h"
#include "model/trace/query.h"

namespace stagescope::trace {

/// Recursive descent over:  or: and {"or" and};  and: not {"and" not};  not: "not" not | "(" or ")" |
/// comparison
class QueryParser {
public:
    QueryParser(std::string_view text, Query& query) : text_(text), query_(query) {}

    void parse() {
        query_.root_ = chain(Op::Or);
        if (!atEnd()) fail("expected 'and', 'or' or the end");
        query_.findFastPath();
    }

    bool atEnd() {
        at_ = std::min(text_.size(), text_.find_first_not_of(" \t\r\n", at_));
        return at_ == text_.size();
    }

private:
    using Node = Query::Node;
    using Op = Node::Op;

    static bool isNameCharacter(char c) {
        return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
               c == '.' || static_cast<unsigned char>(c) >= 0x80;
    }

    [[noreturn]] void fail(const std::string& cause) const {
        throw QueryError(characterCount(text_.substr(0, at_)) + 1, cause);
    }

    std::string_view peekWord() {
        atEnd();
        std::size_t end = at_;
        while (end < text_.size() && isNameCharacter(text_[end])) ++end;
        return text_.substr(at_, end - at_);
    }

    bool takeKeyword(const char* keyword) {
        const std::string word(peekWord());
        if (strcasecmp(word.c_str(), keyword) != 0) return false;
        at_ += word.size();
        return true;
    }

    bool take(std::string_view symbol) {
        if (atEnd() || !text_.substr(at_).starts_with(symbol)) return false;
        at_ += symbol.size();
        return true;
    }

    Node chain(Op op) {
        Node node{op};
        do {
            node.operands.push_back(op == Op::Or ? chain(Op::And) : negation());
        } while (takeKeyword(op == Op::Or ? "or" : "and"));
        return node.operands.size() == 1 ? std::move(node.operands.front()) : std::move(node);
    }

    Node negation() {
        const bool negated = takeKeyword("not");
        if (!negated && !take("(")) return comparison();
        if (++depth_ > maxQueryDepth)
            fail("it is nested deeper than the limit of " + std::to_string(maxQueryDepth));
        Node node = negated ? Node{Op::Not} : chain(Op::Or);
        if (negated) node.operands.push_back(negation());
        if (!negated && !take(")")) fail("expected ')'");
        --depth_;
        return node;
    }

    Node comparison() {
        Node node;
        const std::string_view name = peekWord();
        for (const std::string_view key : split(name, '.')) {
            if (node.path.emplace_back(key).empty() || (name.front() >= '0' && name.front() <= '9'))
                fail("expected the name of a field");
        }
        at_ += name.size();
        node.slot = slotOf(name);
        for (const auto& [symbol, op] : {std::pair("==", Op::In),
                                         {"!=", Op::NotIn},
                                         {"<=", Op::LessOrEqual},
                                         {">=", Op::GreaterOrEqual},
                                         {"<", Op::Less},
                                         {">", Op::Greater}}) {
            if (!take(symbol)) continue;
            node.op = op;
            node.values = {literal()};
            return node;
        }
        node.op = takeKeyword("not") ? Op::NotIn : Op::In;
        if (!takeKeyword("in")) fail("expected ==, !=, <, <=, >, >=, 'in' or 'not in'");
        if (!take("[")) fail("expected '['");
        while (!take("]")) {
            node.values.push_back(literal());
            if (!take(",") && !text_.substr(at_).starts_with(']')) fail("expected ',' or ']'");
        }
        return node;
    }

    Value literal() {
        if (takeKeyword("true")) return Value::ofBool(true);
        if (takeKeyword("false")) return Value::ofBool(false);
        if (!atEnd() && (text_[at_] == '"' || text_[at_] == '\'')) return quoted();
        const auto number = [&](auto& target) {
            const auto [end, error] = std::from_chars(text_.begin() + at_, text_.end(), target);
            if (error != std::errc() || (end != text_.end() && isNameCharacter(*end)) ||
                !std::isfinite(target))
                return false;
            at_ = end - text_.begin();
            return true;
        };
        if (std::int64_t integer = 0; number(integer)) return Value::ofInteger(integer);
        if (std::uint64_t large = 0; number(large)) return Value::ofUnsigned(large);
        if (double real = 0; number(real)) return Value::ofReal(real);
        fail("expected a number, true, false, or text in quotes");
    }

    Value quoted() {
        std::string& content = query_.texts_.emplace_back();
        for (std::size_t i = at_ + 1; i < text_.size(); ++i) {
            if (text_[i] == text_[at_]) {
                at_ = i + 1;
                return Value::ofText(content);
            }
            const bool escapes = text_[i] == '\\' && i + 1 < text_.size() &&
                                 (text_[i + 1] == text_[at_] || text_[i + 1] == '\\');
            content += text_[escapes ? ++i : i];
        }
        fail("this quote is never closed");
    }

    std::string_view text_;
    Query& query_;
    std::size_t at_ = 0;
    int depth_ = 0;
};

QueryPtr Query::parse(std::string_view text) {
    auto query = std::make_shared<Query>();
    QueryParser parser(text, *query);
    if (parser.atEnd()) return nullptr;
    parser.parse();
    return query;
}

}  // namespace stagescope::trace
