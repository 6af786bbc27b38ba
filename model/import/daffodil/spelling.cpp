#include "model/import/daffodil/spelling.h"

#include <fmt/core.h>

#include <charconv>
#include <numeric>

namespace stagescope::daffodil {

double pythonRound(double value, int decimals) {
    const std::string digits = fmt::format("{:.{}f}", value, decimals);
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
}

std::optional<std::size_t> medianBand(const Bands& bands) {
    const Count total = std::accumulate(bands.begin(), bands.end(), Count{0});
    Count running = 0;
    for (std::size_t band = 0; total > 0 && band < bands.size(); ++band) {
        running += bands[band];
        if (running >= total - running) return band;
    }
    return {};
}

std::string_view methodOfHow(std::string_view how) {
    if (how == "to_pandas_df (pandas)") return "to_pandas_df";  // Daffodil's method, but not its table
    return how == "Daf()" ? "__init__" : how;
}

}  // namespace stagescope::daffodil
