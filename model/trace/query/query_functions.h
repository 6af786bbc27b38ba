// The functions that a query can call.
#pragma once

#include <forward_list>

#include "model/trace/event.h"

namespace stagescope::trace {

/// What a query can compute. The result is null where the arguments do not suit the function.
struct QueryFunction {
    struct Arguments : std::span<const Value> {
        std::forward_list<std::string>& texts;  // owns the text that a function makes
    };

    std::string_view name;  // the symbol, for an operator
    std::size_t fewestArguments;
    std::size_t mostArguments;
    Value (*apply)(Arguments);

    /// Null if there is none of that name.
    static const QueryFunction* named(std::string_view name);
};

/// Negative positions count from the end. Absent if there is no such element.
Value elementAt(const Value& array, std::int64_t position);

}  // namespace stagescope::trace
