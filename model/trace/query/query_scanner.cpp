#include "model/trace/query/query_scanner.h"

#include <algorithm>
#include <charconv>

#include "model/base/text.h"
#include "model/trace/query.h"

namespace stagescope::trace {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

bool isNameCharacter(char c) {
    return isDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           static_cast<unsigned char>(c) >= 0x80;
}

std::string utf8Of(char32_t code) {
    if (code < 0x80) return {static_cast<char>(code)};
    const unsigned following = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    std::string bytes = {static_cast<char>(0xFF80U >> following | code >> (6 * following))};
    for (unsigned left = following; left > 0; --left)
        bytes += static_cast<char>(0x80U | (code >> (6 * (left - 1)) & 0x3FU));
    return bytes;
}

}  // namespace

void QueryScanner::failAt(std::size_t position, const std::string& cause) const {
    throw QueryError(characterCount(text_.substr(0, position)) + 1, cause);
}

std::size_t QueryScanner::position() {
    while (true) {
        at_ = std::min(text_.size(), text_.find_first_not_of(" \t\r\n\f\v", at_));
        if (next() != '#') return at_;
        at_ = text_.find('\n', at_);
    }
}

std::string_view QueryScanner::word() const {
    std::size_t size = 0;
    while (isNameCharacter(next(size))) ++size;
    return text_.substr(at_, size);
}

std::string_view QueryScanner::peekWord() {
    position();
    return word();
}

bool QueryScanner::take(std::string_view symbol) {
    if (!sees(symbol)) return false;
    at_ += symbol.size();
    return true;
}

void QueryScanner::expect(std::string_view symbol) {
    if (!take(symbol)) fail("expected '" + std::string(symbol) + "'");
}

bool QueryScanner::takeKeyword(std::string_view keyword) {
    const std::string_view found = peekWord();
    const auto sameLetter = [](char any, char lower) { return (any | 0x20) == lower; };
    if (!std::ranges::equal(found, keyword, sameLetter)) return false;
    if (next(found.size()) == '.') return false;  // the start of a path
    at_ += found.size();
    return true;
}

std::optional<std::string_view> QueryScanner::takeCall() {
    const std::string_view name = peekWord();
    const std::size_t start = at_;
    at_ += name.size();
    if (!name.empty() && take("(")) return name;
    at_ = start;
    return std::nullopt;
}

std::optional<Value> QueryScanner::takeNumber() {
    const std::size_t sign = sees("-") ? 1 : 0;
    if (!isDigit(next(next(sign) == '.' ? sign + 1 : sign))) return std::nullopt;
    const auto read = [&](auto& target) {
        const auto [end, error] = std::from_chars(text_.begin() + at_, text_.end(), target);
        const bool goesOn = end != text_.end() && (isNameCharacter(*end) || *end == '.');
        if (error != std::errc() || goesOn) return false;
        at_ = end - text_.begin();
        return true;
    };
    if (std::int64_t integer = 0; read(integer)) return Value::ofInteger(integer);
    if (std::uint64_t large = 0; read(large)) return Value::ofUnsigned(large);
    if (double real = 0; read(real)) return Value::ofReal(real);
    fail("expected a number, such as 1500 or 1.5e3, with no unit");
}

std::optional<std::string> QueryScanner::takeText() {
    if (!sees("\"") && !sees("'")) return std::nullopt;
    const std::size_t opening = at_++;
    std::string content;
    while (next() != text_[opening]) {
        if (at_ == text_.size()) failAt(opening, "this quote is never closed");
        if (next() == '\\')
            content += escape();
        else
            content += text_[at_++];
    }
    ++at_;
    return content;
}

std::string QueryScanner::escape() {
    const std::size_t start = at_;
    if (next(1) != 'u') {
        constexpr std::string_view letters = "ntr\\\"'", meanings = "\n\t\r\\\"'";
        const std::size_t known = letters.find(next(1));
        // Any other backslash stays, so that "\d" reaches a regular expression.
        at_ += known == std::string_view::npos ? 1 : 2;
        return {known == std::string_view::npos ? '\\' : meanings[known]};
    }
    const std::optional<char32_t> high = takeCodeUnit();
    if (!high) failAt(start, R"(expected four hexadecimal digits after \u; a backslash is written \\)");
    if (*high < 0xD800 || *high > 0xDFFF) return utf8Of(*high);
    const char32_t low = takeCodeUnit().value_or(0);
    if (*high > 0xDBFF || low < 0xDC00 || low > 0xDFFF) failAt(start, "this is half of a surrogate pair");
    return utf8Of(0x10000 + ((*high - 0xD800) << 10U) + (low - 0xDC00));
}

std::optional<char32_t> QueryScanner::takeCodeUnit() {
    const std::string_view spelling = text_.substr(at_, 6);
    unsigned unit = 0;
    if (spelling.size() < 6 || !spelling.starts_with("\\u") ||
        std::from_chars(spelling.begin() + 2, spelling.end(), unit, 16).ptr != spelling.end())
        return std::nullopt;
    at_ += spelling.size();
    return unit;
}

std::optional<QueryScanner::Path> QueryScanner::takePath() {
    if (peekWord().empty() && next() != '`') return std::nullopt;
    Path path{std::string(key())};
    path.isBare = next() != '.';
    while (true) {
        if (next() == '.') {
            ++at_;
            path.keys.append(".").append(key());
        } else if (const auto position = takePosition()) {
            path.keys.append(".").append(std::to_string(*position));
        } else {
            return path;
        }
    }
}

std::string_view QueryScanner::key() {
    const bool quoted = next() == '`';
    const std::size_t closing = quoted ? text_.find('`', at_ + 1) : 0;
    if (closing == std::string_view::npos) failAt(at_, "this quote is never closed");
    const std::string_view name = quoted ? text_.substr(at_ + 1, closing - at_ - 1) : word();
    if (name.empty()) failAt(at_, "expected the name of a field");
    at_ = quoted ? closing + 1 : at_ + name.size();
    return name;
}

/// An integer in brackets.
std::optional<std::int64_t> QueryScanner::takePosition() {
    if (next() != '[') return std::nullopt;
    const std::size_t start = at_++;
    const Value number = takeNumber().value_or(Value());
    if (number.kind() == Value::Kind::Integer && take("]")) return number.integer();
    at_ = start;
    return std::nullopt;
}

}  // namespace stagescope::trace
