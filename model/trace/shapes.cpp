#include "model/trace/shapes.h"

#include <algorithm>
#include <charconv>

#include "model/base/text.h"
#include "model/base/words.h"

namespace stagescope::trace {
namespace {

using namespace words;

// These may look past the line, into the padding or the next line; the caller checks where they stop.

/// The first quote, backslash, control character or byte that is not ASCII.
const char* endOfPlainText(const char* at, const char* end) {
    for (; at < end; at += 8) {
        const std::uint64_t word = load(at);
        const std::uint64_t stops =
            bytesEqual(word, '"') | bytesEqual(word, '\\') | bytesBelow(word, ' ') | (word & topBits);
        if (stops != 0) return at + firstMarked(stops);
    }
    return at;
}

/// Adds up to eight digits to `number`, and returns how many there were.
unsigned takeDigits(const char* at, std::uint64_t& number) {
    static constexpr std::array<std::uint64_t, 9> powers = {
        1, 10, 100, 1000, 10'000, 100'000, 1'000'000, 10'000'000, 100'000'000};
    std::uint64_t digits = load(at) ^ (eachByte * '0');
    const unsigned count = firstMarked((digits | (digits + eachByte * (128 - 10))) & topBits);
    if (count == 0) return 0;
    digits <<= 8 * (8 - count);
    digits = (digits * 10 + (digits >> 8U)) & 0x00FF00FF00FF00FF;
    digits = (digits * 100 + (digits >> 16U)) & 0x0000FFFF0000FFFF;
    number = number * powers[count] + ((digits * 10'000 + (digits >> 32U)) & 0xFFFFFFFF);
    return count;
}

/// Null if JSON would not take it for an integer of 64 bits.
[[gnu::always_inline]] inline const char* readInteger(const char* at, Value& value) {
    if (const auto digit = static_cast<unsigned>(at[0] - '0'); at[1] == ',' && digit < 10) {
        value = Value::ofInteger(digit);
        return at + 1;
    }
    const bool negative = *at == '-';
    const char* const first = negative ? at + 1 : at;
    std::uint64_t number = 0;
    unsigned count = takeDigits(first, number);
    if (count == 8) count += takeDigits(first + 8, number);
    if (count == 16) count += takeDigits(first + 16, number);
    if (count == 0 || (*first == '0' && (count > 1 || negative))) return nullptr;
    if (count > 18 &&
        (negative || count > 20 || std::from_chars(first, first + count, number).ec != std::errc()))
        return nullptr;
    value = negative ? Value::ofInteger(-static_cast<std::int64_t>(number)) : Value::ofUnsigned(number);
    return first + count;
}

}  // namespace

bool Shapes::read(std::string_view line, Event& event) {
    event.slotted.fill({});
    const char* at = line.begin();
    const Step* const steps = steps_.data();
    for (std::size_t index = steps[0].next; index != 0;) {
        const Step& step = steps[index];
        std::uint64_t difference = (load(at) & step.mask[0]) ^ step.literal[0];
        for (std::size_t i = 1; i < literalWords && step.size > 8; ++i)
            difference |= (load(at + 8 * i) & step.mask[i]) ^ step.literal[i];
        if (difference != 0 || (step.then == Step::Then::Integer && at[step.size] == '"')) {
            index = step.alternative;
            continue;
        }
        at += step.size;
        Value value;
        if (step.then == Step::Then::Integer) {
            at = readInteger(at, value);
            if (!at) return false;
        } else if (step.then == Step::Then::Text) {
            const char* const end = endOfPlainText(at, line.end());  // the next step starts with its quote
            value = Value::ofText({at, end});
            if (step.quotedNumber) value = unquoted(value);
            at = end;
        } else {
            finish(step, event);
            return at == line.end();
        }
        fields_[step.place] = {step.key, value};
        if (step.slot != Slot::None) event.slotted[static_cast<std::size_t>(step.slot)] = value;
        if (at >= line.end()) return false;
        index = step.next;
    }
    return false;
}

void Shapes::finish(const Step& end, Event& event) {
    event.fields = {fields_.data(), end.fieldCount};
    event.args = {fields_.data() + mostFields, end.argCount};
    event.hashesAtTop = end.hashesAtTop;
    if (end.place < end.fieldCount) fields_[end.place] = {"args", Value::ofFields(event.args)};
}

bool Shapes::follow(std::uint16_t& from, std::string_view literal, Step step) {
    constexpr int mostAlternatives = 24;
    if (literal.size() > sizeof step.literal) return false;
    step.size = literal.size();
    std::copy(literal.begin(), literal.end(), reinterpret_cast<char*>(step.literal.data()));
    std::fill_n(reinterpret_cast<char*>(step.mask.data()), literal.size(), '\xFF');
    std::uint16_t last = 0;
    int alternatives = 0;
    for (std::uint16_t index = steps_[from].next; index != 0;
         index = steps_[last = index].alternative, ++alternatives) {
        if (steps_[index].literal != step.literal) continue;
        from = index;
        return true;
    }
    if (alternatives == mostAlternatives) return false;
    step.key = keys_.keep(step.key);
    const auto added = static_cast<std::uint16_t>(steps_.size());
    (last == 0 ? steps_[from].next : steps_[last].alternative) = added;
    steps_.push_back(step);
    from = added;
    return true;
}

void Shapes::learn(const Event& event, std::string_view line) {
    const auto isSimple = [](const Event::Field& field) {
        const Value::Kind kind = field.second.kind();
        return kind == Value::Kind::Text || kind == Value::Kind::Integer || kind == Value::Kind::Unsigned;
    };
    const bool hasArgs = !event.fields.empty() && event.fields.back().first == "args" &&
                         event.fields.back().second.kind() == Value::Kind::Object;
    const auto own = event.fields.first(event.fields.size() - (hasArgs ? 1 : 0));
    if (event.fields.size() > mostFields || event.args.size() > mostFields ||
        !std::all_of(own.begin(), own.end(), isSimple) ||
        !std::all_of(event.args.begin(), event.args.end(), isSimple) ||
        line.find("\": ") != std::string_view::npos) {
        return;
    }
    if (steps_.size() + 2 * mostFields >= mostSteps) *this = {};  // a long-lived parser meets other traces

    std::uint16_t at = 0;
    std::string literal = "{";
    std::array<bool, static_cast<std::size_t>(Slot::None) + 1> filled{};
    const auto add = [&](std::span<const Event::Field> fields, std::size_t firstPlace) {
        for (std::size_t i = 0; i < fields.size(); ++i) {
            const auto& [key, value] = fields[i];
            const Slot slot = slotOf(key);
            const std::string spelledKey = jsonString(key) + ":";
            const bool quoted =
                value.kind() == Value::Kind::Text ||
                (isQuotedByOldVersions(slot) && line.find(spelledKey + '"') != std::string_view::npos);
            literal.append(i > 0 ? "," : "").append(spelledKey).append(quoted ? "\"" : "");
            const Step step{
                .then = quoted ? Step::Then::Text : Step::Then::Integer,
                .place = static_cast<std::uint8_t>(firstPlace + i),
                .slot = std::exchange(filled[static_cast<std::size_t>(slot)], true) ? Slot::None : slot,
                .quotedNumber = isQuotedByOldVersions(slot),
                .key = key};
            if (key == "args" || !follow(at, literal, step)) return false;
            literal = quoted ? "\"" : "";
        }
        return true;
    };
    if (!add(own, 0)) return;
    if (hasArgs) literal += own.empty() ? "\"args\":{" : ",\"args\":{";
    if (!add(event.args, mostFields)) return;
    follow(at, literal + (hasArgs ? "}}" : "}"),
           {.place = static_cast<std::uint8_t>(own.size()),
            .hashesAtTop = event.hashesAtTop,
            .fieldCount = static_cast<std::uint8_t>(event.fields.size()),
            .argCount = static_cast<std::uint8_t>(event.args.size())});
}

}  // namespace stagescope::trace
