#include "model/import/dftracer/reading/outcome.h"

namespace stagescope::dftracer {
namespace {

using trace::Event;
using Number = std::optional<std::int64_t>;

constexpr std::int64_t wordBytes = 4;

Number product(Number a, Number b) {
    std::int64_t result = 0;
    return a && b && !__builtin_mul_overflow(*a, *b, &result) ? Number(result) : std::nullopt;
}

Number plus(Number a, std::int64_t b) {
    std::int64_t result = 0;
    return a && !__builtin_add_overflow(*a, b, &result) ? Number(result) : std::nullopt;
}

/// What an aggregate says of one field.
struct Spread {
    Number least, most, sum;

    Spread(const Event& event, const std::string& name, std::int64_t count)
        : least(integerOf(event.arg(name + "_min"))),
          most(integerOf(event.arg(name + "_max"))),
          sum(sumOf(event, name, count)) {
        if (!event.arg(name + "_sum")) least = most = integerOf(event.arg(name));
    }

    [[nodiscard]] bool isThere() const { return least || sum; }
    [[nodiscard]] bool isConstant() const { return least && least == most; }
    [[nodiscard]] bool allNegative() const { return most.value_or(0) < 0; }
    [[nodiscard]] bool someNegative() const { return least.value_or(sum.value_or(0)) < 0; }
};

Number bytesOfCall(Measure measure, const Event& event, Number returned) {
    if (measure == Measure::LineRead) {
        if (event.arg("ret_len")) return integerOf(event.arg("ret_len"));
        return event.arg("num") ? Number(0) : std::nullopt;
    }
    if (!returned) return {};
    if (measure == Measure::Word) return *returned == -1 ? 0 : wordBytes;
    if (*returned < 0) return 0;
    switch (measure) {
        case Measure::Items: return product(returned, integerOf(event.arg("size")));
        case Measure::TextLength: return integerOf(event.arg("str_len"));
        case Measure::LineLength: return plus(integerOf(event.arg("s_len")), 1);
        case Measure::Character: return 1;
        default: return returned;
    }
}

Number bytesOfAggregate(Measure measure, const Event& event, const Spread& returned, std::int64_t count) {
    if (measure == Measure::LineRead) {
        if (event.arg("ret_len_sum")) return integerOf(event.arg("ret_len_sum"));
        if (event.arg("ret_len")) return integerOf(event.arg("ret_len"));  // one call found a line
        return Spread(event, "num", count).isThere() ? Number(0) : std::nullopt;
    }
    if (returned.allNegative() && (measure != Measure::Word || returned.least == -1)) return 0;
    if (!returned.isThere() || returned.someNegative()) return {};
    const Number calls = count > 0 ? Number(count) : std::nullopt;
    switch (measure) {
        case Measure::Items: {
            const Spread size(event, "size", count);
            if (size.isConstant()) return product(returned.sum, size.least);
            return returned.isConstant() ? product(returned.least, size.sum) : std::nullopt;
        }
        case Measure::TextLength: return sumOf(event, "str_len", count);
        case Measure::LineLength: return calls ? plus(sumOf(event, "s_len", count), count) : std::nullopt;
        case Measure::Character: return calls;
        case Measure::Word: return product(calls, wordBytes);
        default: return returned.sum;
    }
}

Number failuresOfAggregate(const Spread& returned, std::int64_t count) {
    if (!returned.someNegative()) return 0;
    if (returned.allNegative()) return count > 0 ? Number(count) : std::nullopt;
    return returned.least == -1 && returned.most == 0 ? product(returned.sum, -1) : std::nullopt;
}

/// Sets the size. A call that only failed is no transfer, so it goes in no size band.
void setBytes(Outcome& outcome, Number bytes, Evidence ifUnknown) {
    if (bytes.value_or(-1) < 0) {
        outcome.size = ifUnknown;
    } else if (*bytes > 0 || outcome.failures == 0) {
        outcome.bytes = *bytes;
    }
}

bool isMeasured(const Operation& operation) {
    return operation.measure != Measure::None && operation.measure != Measure::Nowhere;
}

/// For an event with no `ret`. Whatever DFTracer measures has one, but fgets, which cannot be seen to fail.
Evidence whyNoResult(const Operation& operation, const Outcome& outcome, const Event& event) {
    if (operation.measure == Measure::LineRead) return outcome.size;
    return isMeasured(operation) || event.args.empty() ? Evidence::NoFields : Evidence::NeverTraced;
}

}  // namespace

Number integerOf(const trace::Value& value) {
    if (value.isNumber()) return value.integer();
    const trace::Value number = trace::unquoted(value);
    return number.isNumber() ? Number(number.integer()) : std::nullopt;
}

Number sumOf(const Event& event, const std::string& name, std::int64_t count) {
    if (const trace::Value sum = event.arg(name + "_sum")) return integerOf(sum);
    return count > 0 ? product(integerOf(event.arg(name)), count) : std::nullopt;
}

Outcome outcomeOfCall(const Operation& operation, const Event& event) {
    if (!isIo(operation.kind)) return {.result = Evidence::NeverTraced};
    const trace::Value& ret = event[trace::Slot::Ret];
    const Number returned = ret.isNumber() ? Number(ret.integer()) : std::nullopt;
    Outcome outcome{.failures = returned.value_or(0) < 0 && !operation.negativeMeansEnd ? 1 : 0};
    if (isMeasured(operation))
        setBytes(outcome, bytesOfCall(operation.measure, event, returned), Evidence::NoFields);
    if (operation.measure == Measure::Nowhere) outcome.size = Evidence::NeverTraced;
    if (!returned) outcome.result = whyNoResult(operation, outcome, event);
    return outcome;
}

Outcome outcomeOfAggregate(const Operation& operation, const Event& event, std::int64_t count) {
    if (!isIo(operation.kind)) return {.result = Evidence::NeverTraced};
    const Spread returned(event, "ret", count);
    const Number failures = operation.negativeMeansEnd ? 0 : failuresOfAggregate(returned, count);
    Outcome outcome{.failures = std::max<std::int64_t>(0, failures.value_or(0))};
    if (!failures) outcome.result = Evidence::Blurred;
    if (isMeasured(operation)) {
        setBytes(outcome, bytesOfAggregate(operation.measure, event, returned, count),
                 returned.isThere() ? Evidence::Blurred : Evidence::NoFields);
    }
    if (operation.measure == Measure::Nowhere) outcome.size = Evidence::NeverTraced;
    if (!returned.isThere()) outcome.result = whyNoResult(operation, outcome, event);
    return outcome;
}

}  // namespace stagescope::dftracer
