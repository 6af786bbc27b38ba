#include "model/daffodil/spelling.h"

#include <fmt/core.h>

#include <charconv>
#include <numeric>

#include "model/base/text.h"

namespace stagescope::daffodil {

double pythonRound(double value, int decimals) {
    const std::string digits = fmt::format("{:.{}f}", value, decimals);
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return value;
}

std::string shortened(std::string_view text, std::size_t limit) {
    if (characterCount(text) <= limit) return std::string(text);
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (startsCharacter(text[i])) starts.push_back(i);
    }
    const std::size_t kept = limit / 2 - 1;
    return fmt::format("{}..{}", text.substr(0, starts[kept]), text.substr(starts[starts.size() - kept]));
}

std::string asStoredName(std::string_view name) {
    return shortened(trimmed(replaced(replaced(name, "\n", "<br>"), "\r", "")), 80);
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
    return how == "Daf()" ? "__init__" : how;
}

SiteName parseSite(std::string_view site) {
    const std::size_t colon = site.rfind(':');
    if (colon == std::string_view::npos) return {site};
    SiteName name{site.substr(0, colon)};
    const auto [end, error] = std::from_chars(site.begin() + colon + 1, site.end(), name.line);
    return error == std::errc() && end == site.end() && name.line > 0 ? name : SiteName{site};
}

}  // namespace stagescope::daffodil
