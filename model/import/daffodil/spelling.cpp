#include "model/import/daffodil/spelling.h"

#include <fmt/core.h>

#include <charconv>

namespace stagescope::daffodil {

double pythonRound(double value, int decimals) {
    const std::string digits = fmt::format("{:.{}f}", value, decimals);
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
}

}  // namespace stagescope::daffodil
