// One parsed line of a trace, and its parser.
#pragma once

#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/base/words.h"

namespace stagescope::trace {

/// A JSON value that borrows from the parser which read it.
class Value {
public:
    enum class Kind : std::uint8_t { Absent, Null, Bool, Integer, Unsigned, Real, Text, Object, Array };

    Value() = default;
    static Value ofNull() { return {Kind::Null, 0}; }
    static Value ofBool(bool flag) { return {Kind::Bool, flag ? 1U : 0U}; }
    static Value ofInteger(std::int64_t number) {
        return {Kind::Integer, static_cast<std::uint64_t>(number)};
    }
    /// Kind::Unsigned only past the largest Integer.
    static Value ofUnsigned(std::uint64_t number) {
        return {number >> 63U ? Kind::Unsigned : Kind::Integer, number};
    }
    static Value ofReal(double number);
    static Value ofText(std::string_view text) { return {Kind::Text, text.data(), text.size()}; }

    /// An object whose members are listed already.
    static Value ofFields(std::span<const std::pair<std::string_view, Value>> fields);

    [[nodiscard]] Kind kind() const { return static_cast<Kind>(head_); }
    explicit operator bool() const { return kind() != Kind::Absent; }
    [[nodiscard]] bool isNumber() const { return kind() >= Kind::Integer && kind() <= Kind::Real; }

    /// Empty unless it is text.
    [[nodiscard]] std::string_view text() const {
        return kind() == Kind::Text ? std::string_view(pointer<char>(), count()) : std::string_view();
    }
    /// A number, rounded and clamped; otherwise 0.
    [[nodiscard]] std::int64_t integer() const {
        return kind() == Kind::Integer ? static_cast<std::int64_t>(bits_) : rounded();
    }
    [[nodiscard]] double real() const {
        return kind() == Kind::Integer ? static_cast<double>(integer()) : static_cast<double>(exact());
    }
    /// The bits of an Integer, an Unsigned or a Bool.
    [[nodiscard]] std::uint64_t bits() const { return bits_; }

    /// Absent unless it is an object with that key.
    [[nodiscard]] Value member(std::string_view key) const;
    [[nodiscard]] std::vector<std::pair<std::string_view, Value>> members() const;
    /// Empty unless it is an array.
    [[nodiscard]] std::vector<Value> elements() const;
    [[nodiscard]] std::string json() const;

    /// Text as it is; anything else as JSON.
    [[nodiscard]] std::string display() const { return kind() == Kind::Text ? std::string(text()) : json(); }

    /// Numbers compare exactly with numbers, text with text and bools with bools. All else is unordered.
    std::partial_ordering operator<=>(const Value& other) const;
    bool operator==(const Value& other) const {
        if (kind() == other.kind() && kind() == Kind::Text) return words::Equal()(text(), other.text());
        if (kind() == other.kind() && kind() == Kind::Integer) return bits_ == other.bits_;
        return (*this <=> other) == std::partial_ordering::equivalent;
    }

private:
    friend struct JsonBridge;
    static constexpr std::uint64_t listedFlag = 1U << 8U;
    static constexpr unsigned countShift = 16;

    Value(Kind kind, std::uint64_t bits) : head_(static_cast<std::uint64_t>(kind)), bits_(bits) {}
    Value(Kind kind, const void* pointer, std::uint64_t count)
        : head_(static_cast<std::uint64_t>(kind) | count << countShift),
          bits_(std::bit_cast<std::uint64_t>(pointer)) {}
    template <class Target>
    [[nodiscard]] const Target* pointer() const {
        return std::bit_cast<const Target*>(bits_);
    }
    [[nodiscard]] std::uint64_t count() const { return head_ >> countShift; }
    [[nodiscard]] bool isListed() const { return (head_ & listedFlag) != 0; }
    [[nodiscard]] long double exact() const;
    [[nodiscard]] std::int64_t rounded() const;

    // Two whole words stay in registers. Copying a struct of narrower fields stalled the parser for a third
    // of its time.
    std::uint64_t head_ = 0;  // the kind, the flag and a count
    std::uint64_t bits_ = 0;  // a number or a pointer
};

/// Fields that are looked up often enough to have a slot. The index keeps statistics on the first nine.
enum class Slot : std::uint8_t { Name, Cat, Ph, Pid, Tid, Ts, Dur, Fhash, Hhash, Id, Ret, None };
inline constexpr std::size_t indexedSlots = 9;
Slot slotOf(std::string_view name);

inline bool isQuotedByOldVersions(Slot slot) {
    return (slot >= Slot::Pid && slot <= Slot::Dur) || slot == Slot::Id || slot == Slot::Ret;
}

/// Text that spells an integer, as that integer; anything else as it is.
Value unquoted(Value value);

/// One line's object, the same for every vintage: numbers that old versions quote are numbers.
/// It is valid until its parser reads the next line.
struct Event {
    using Field = std::pair<std::string_view, Value>;

    std::span<const Field> fields;
    std::span<const Field> args;
    std::array<Value, static_cast<std::size_t>(Slot::None)> slotted;
    bool hashesAtTop = false;  // fhash or hhash is a field of the event itself, not of args

    /// A field of the event, or failing that of its args.
    const Value& operator[](Slot slot) const { return slotted[static_cast<std::size_t>(slot)]; }
    [[nodiscard]] Value arg(std::string_view name) const;

    /// Valid JSON, even if the line was not.
    [[nodiscard]] std::string json() const;
};

inline constexpr std::size_t maxLineBytes = 1U << 20U;

/// The bytes after a line that must be safe to read.
inline constexpr std::size_t linePadding = 64;

/// Parses line after line with one simdjson parser, and without it once a line's shape is known.
class EventParser {
public:
    enum class Result { Event, Filler, Unreadable };  // filler is a blank line or a bracket

    EventParser();
    ~EventParser();

    /// `line` must be followed by `linePadding` readable bytes.
    Result parsePadded(std::string_view line);
    Result parse(std::string_view line);

    [[nodiscard]] const Event& event() const { return event_; }

private:
    struct Json;
    bool parseNewShape(std::string_view json);
    bool parseUnescaped(std::string_view record);

    std::unique_ptr<Json> json_;
    std::vector<Event::Field> fields_;
    std::vector<Event::Field> args_;
    std::string copy_;
    std::string repaired_;
    Event event_;
};

}  // namespace stagescope::trace
