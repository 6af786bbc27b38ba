#include "model/trace/query/query_functions.h"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "model/base/text.h"

namespace stagescope::trace {
namespace {

using Arguments = QueryFunction::Arguments;
using Kind = Value::Kind;
using Wide = __int128_t;  // holds both kinds of integer

bool isText(const Value& value) {
    return value.kind() == Kind::Text;
}

bool isWhole(const Value& value) {
    return value.kind() == Kind::Integer || value.kind() == Kind::Unsigned;
}

bool hasValue(const Value& value) {
    return value && value.kind() != Kind::Null;
}

Wide wide(const Value& value) {
    return value.kind() == Kind::Unsigned ? Wide{value.bits()} : Wide{value.integer()};
}

Value wholeOrNull(Wide number) {
    const auto narrow = static_cast<std::int64_t>(number);
    return narrow == number ? Value::ofInteger(narrow) : Value::ofNull();
}

Value realOrNull(double number) {
    return std::isnan(number) ? Value::ofNull() : Value::ofReal(number);
}

// Arithmetic: integers stay exact, and division rounds down as Python's does.

Value sumOf(const Value& a, const Value& b) {
    if (isWhole(a) && isWhole(b)) return wholeOrNull(wide(a) + wide(b));
    return a.isNumber() && b.isNumber() ? realOrNull(a.real() + b.real()) : Value::ofNull();
}

/// With one argument, it negates.
Value subtract(Arguments x) {
    const Value a = x.size() == 1 ? Value::ofInteger(0) : x.front(), b = x.back();
    if (isWhole(a) && isWhole(b)) return wholeOrNull(wide(a) - wide(b));
    return a.isNumber() && b.isNumber() ? realOrNull(a.real() - b.real()) : Value::ofNull();
}

Value multiply(Arguments x) {
    if (isWhole(x[0]) && isWhole(x[1])) {
        std::int64_t product = 0;
        const bool overflows = __builtin_mul_overflow(wide(x[0]), wide(x[1]), &product);
        return overflows ? Value::ofNull() : Value::ofInteger(product);
    }
    return x[0].isNumber() && x[1].isNumber() ? realOrNull(x[0].real() * x[1].real()) : Value::ofNull();
}

Value divide(Arguments x) {
    return x[0].isNumber() && x[1].real() != 0 ? realOrNull(x[0].real() / x[1].real()) : Value::ofNull();
}

template <class Number>
Number withSignOf(Number divisor, Number rest) {
    return rest != 0 && (rest < 0) != (divisor < 0) ? rest + divisor : rest;
}

Value modulo(Arguments x) {
    if (!x[0].isNumber() || x[1].real() == 0) return Value::ofNull();
    if (isWhole(x[0]) && isWhole(x[1])) return wholeOrNull(withSignOf(wide(x[1]), wide(x[0]) % wide(x[1])));
    return realOrNull(withSignOf(x[1].real(), std::fmod(x[0].real(), x[1].real())));
}

Value divideDown(Arguments x) {
    if (!x[0].isNumber() || x[1].real() == 0) return Value::ofNull();
    if (!isWhole(x[0]) || !isWhole(x[1])) return realOrNull(std::floor(x[0].real() / x[1].real()));
    const Wide a = wide(x[0]), b = wide(x[1]);
    return wholeOrNull((a - withSignOf(b, a % b)) / b);
}

// Numbers.

Value absolute(Arguments x) {
    return x[0].isNumber() && x[0].real() >= 0 ? x[0] : subtract(x);
}

Value roundedBy(const Value& value, double (*round)(double)) {
    if (value.kind() == Kind::Real) return Value::ofReal(round(value.real()));
    return isWhole(value) ? value : Value::ofNull();
}

Value rounded(Arguments x) {
    const Value digits = x.size() > 1 ? x[1] : Value::ofInteger(0);
    if (!x[0].isNumber() || !isWhole(digits)) return Value::ofNull();
    if (isWhole(x[0]) && digits.integer() >= 0) return x[0];
    const double scale = std::pow(10.0, digits.real());
    return realOrNull(std::round(x[0].real() * scale) / scale);
}

Value power(Arguments x) {
    return x[0].isNumber() && x[1].isNumber() ? realOrNull(std::pow(x[0].real(), x[1].real()))
                                              : Value::ofNull();
}

Value toReal(const Value& value) {
    if (value.isNumber()) return Value::ofReal(value.real());
    if (value.kind() == Kind::Bool) return Value::ofReal(static_cast<double>(value.bits()));
    double number = 0;
    const std::string_view text = value.text();
    const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
    return error == std::errc() && end == text.end() ? realOrNull(number) : Value::ofNull();
}

Value toWhole(Arguments x) {
    if (const Value exact = unquoted(x[0]); isWhole(exact)) return wholeOrNull(wide(exact));
    const Value real = toReal(x[0]);
    const bool fits = real.isNumber() && std::abs(real.real()) < 1e30;
    return fits ? wholeOrNull(static_cast<Wide>(real.real())) : Value::ofNull();
}

// Text.

Value withLettersMoved(Arguments x, char from, char to) {
    if (!isText(x[0])) return Value::ofNull();
    std::string& text = x.texts.emplace_front(x[0].text());
    for (char& c : text) {
        if (c >= from && c < from + 26) c = static_cast<char>(c - from + to);
    }
    return Value::ofText(text);
}

Value trim(Arguments x) {
    if (!isText(x[0])) return Value::ofNull();
    constexpr std::string_view blanks = " \t\n\r\f\v";
    std::string_view text = x[0].text();
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
    return Value::ofText(text.substr(0, text.find_last_not_of(blanks) + 1));
}

std::size_t bytesOfFirst(std::uint64_t characters, std::string_view text) {
    std::size_t at = 0;
    while (at < text.size() && (!startsCharacter(text[at]) || characters-- > 0)) ++at;
    return at;
}

Value substring(Arguments x) {
    const auto isCount = [](const Value& value) { return isWhole(value) && value.real() >= 0; };
    if (!isText(x[0]) || !std::all_of(x.begin() + 1, x.end(), isCount)) return Value::ofNull();
    const std::string_view rest = x[0].text().substr(bytesOfFirst(x[1].bits(), x[0].text()));
    return Value::ofText(x.size() == 2 ? rest : rest.substr(0, bytesOfFirst(x[2].bits(), rest)));
}

Value ifBothAreText(Arguments x, bool answer) {
    return isText(x[0]) && isText(x[1]) ? Value::ofBool(answer) : Value::ofNull();
}

// Arrays, and values of several kinds.

Value contains(Arguments x) {
    if (x[0].kind() != Kind::Array || !hasValue(x[1]))
        return ifBothAreText(x, x[0].text().find(x[1].text()) != std::string_view::npos);
    const std::vector<Value> elements = x[0].elements();
    return Value::ofBool(std::find(elements.begin(), elements.end(), x[1]) != elements.end());
}

Value length(Arguments x) {
    if (x[0].kind() == Kind::Array) return Value::ofUnsigned(x[0].elements().size());
    if (x[0].kind() == Kind::Object) return Value::ofUnsigned(x[0].members().size());
    return isText(x[0]) ? Value::ofUnsigned(characterCount(x[0].text())) : Value::ofNull();
}

Value elementOrNull(const Value& array, const Value& position) {
    const Value element = isWhole(position) ? elementAt(array, position.integer()) : Value();
    return element ? element : Value::ofNull();
}

Value total(Arguments x) {
    Value sum = x[0].kind() == Kind::Array ? Value::ofInteger(0) : Value::ofNull();
    for (const Value& element : x[0].elements()) sum = sumOf(sum, element);
    return sum;
}

/// Of the arguments, or of the elements of a single one.
Value extreme(Arguments x, std::partial_ordering better) {
    const std::vector<Value> values = x.size() == 1 ? x[0].elements() : std::vector(x.begin(), x.end());
    Value best = values.empty() ? Value::ofNull() : values.front();
    for (const Value& value : values) {
        const std::partial_ordering order = value <=> best;
        if (order == std::partial_ordering::unordered) return Value::ofNull();
        if (order == better) best = value;
    }
    return best;
}

Value coalesce(Arguments x) {
    const auto found = std::find_if(x.begin(), x.end(), hasValue);
    return found == x.end() ? Value::ofNull() : *found;
}

Value typeName(Arguments x) {
    constexpr std::array names = {"missing", "null",   "bool",   "number", "number",
                                  "number",  "string", "object", "array"};  // in the order of Kind
    return Value::ofText(names.at(static_cast<std::size_t>(x[0].kind())));
}

constexpr std::size_t many = SIZE_MAX;

constexpr auto functions = std::to_array<QueryFunction>({
    {"+", 2, 2, [](Arguments x) { return sumOf(x[0], x[1]); }},
    {"-", 1, 2, subtract},
    {"*", 2, 2, multiply},
    {"/", 2, 2, divide},
    {"//", 2, 2, divideDown},
    {"%", 2, 2, modulo},
    {"??", 2, 2, [](Arguments x) { return hasValue(x[0]) ? x[0] : x[1]; }},
    {"[]", 2, 2, [](Arguments x) { return elementOrNull(x[0], x[1]); }},
    {"abs", 1, 1, absolute},
    {"ceil", 1, 1, [](Arguments x) { return roundedBy(x[0], [](double real) { return std::ceil(real); }); }},
    {"coalesce", 1, many, coalesce},
    {"contains", 2, 2, contains},
    {"ends_with", 2, 2, [](Arguments x) { return ifBothAreText(x, x[0].text().ends_with(x[1].text())); }},
    {"exists", 1, 1, [](Arguments x) { return Value::ofBool(static_cast<bool>(x[0])); }},
    {"exp", 1, 1,
     [](Arguments x) { return x[0].isNumber() ? realOrNull(std::exp(x[0].real())) : Value::ofNull(); }},
    {"first", 1, 1, [](Arguments x) { return elementOrNull(x[0], Value::ofInteger(0)); }},
    {"float", 1, 1, [](Arguments x) { return toReal(x[0]); }},
    {"floor", 1, 1,
     [](Arguments x) { return roundedBy(x[0], [](double real) { return std::floor(real); }); }},
    {"if", 3, 3, [](Arguments x) { return x[0] == Value::ofBool(true) ? x[1] : x[2]; }},
    {"int", 1, 1, toWhole},
    {"last", 1, 1, [](Arguments x) { return elementOrNull(x[0], Value::ofInteger(-1)); }},
    {"len", 1, 1, length},
    {"log", 1, 1,
     [](Arguments x) { return x[0].real() > 0 ? realOrNull(std::log(x[0].real())) : Value::ofNull(); }},
    {"lower", 1, 1, [](Arguments x) { return withLettersMoved(x, 'A', 'a'); }},
    {"max", 1, many, [](Arguments x) { return extreme(x, std::partial_ordering::greater); }},
    {"min", 1, many, [](Arguments x) { return extreme(x, std::partial_ordering::less); }},
    {"pow", 2, 2, power},
    {"round", 1, 2, rounded},
    {"starts_with", 2, 2, [](Arguments x) { return ifBothAreText(x, x[0].text().starts_with(x[1].text())); }},
    {"substr", 2, 3, substring},
    {"sum", 1, 1, total},
    {"trim", 1, 1, trim},
    {"type", 1, 1, typeName},
    {"upper", 1, 1, [](Arguments x) { return withLettersMoved(x, 'a', 'A'); }},
});

}  // namespace

Value elementAt(const Value& array, std::int64_t position) {
    const std::vector<Value> elements = array.elements();
    if (position < 0) position += std::ssize(elements);
    return position >= 0 && position < std::ssize(elements) ? elements[position] : Value();
}

const QueryFunction* QueryFunction::named(std::string_view name) {
    const auto found = std::find_if(functions.begin(), functions.end(),
                                    [&](const QueryFunction& function) { return function.name == name; });
    return found == functions.end() ? nullptr : &*found;
}

}  // namespace stagescope::trace
