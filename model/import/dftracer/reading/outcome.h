// Reads from an event's fields how many bytes its calls moved, and how many of them failed.
#pragma once

#include <optional>

#include "model/io/summary.h"
#include "model/trace/event.h"

namespace stagescope::dftracer {

using namespace io;

struct Outcome {
    std::int64_t bytes = -1;  // negative if it moves none, or the trace does not say
    std::int64_t failures = 0;
    Evidence size = Evidence::Given, result = Evidence::Given;
};

Outcome outcomeOfCall(const Operation& operation, const trace::Event& event);

/// `count` is 0 if the trace does not say how many calls the aggregate stands for.
Outcome outcomeOfAggregate(const Operation& operation, const trace::Event& event, std::int64_t count);

/// A number, or text that spells one, as old versions write it.
std::optional<std::int64_t> integerOf(const trace::Value& value);

/// An aggregate has NAME_sum, or where all its calls agreed, just NAME.
std::optional<std::int64_t> sumOf(const trace::Event& event, const std::string& name, std::int64_t count);

}  // namespace stagescope::dftracer
