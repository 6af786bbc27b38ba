#include "model/table/units.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "model/base/text.h"

namespace stagescope {
namespace {

/// One decimal below 100, none above.
std::string rounded(double value) {
    const double size = std::abs(value);
    if (size < 99.95) return fmt::format("{:.1f}", value);
    return size < 1e18 ? withThousands(std::llround(value)) : fmt::format("{:.2e}", value);
}

std::string formatNumber(const Cell& cell, const Column& column) {
    const double value = numberOf(cell);
    const auto* integer = std::get_if<std::int64_t>(&cell);
    switch (column.unit) {
        case Unit::Instant: return fmt::format("{:.6f}", value);
        case Unit::Seconds: return formatSeconds(value);
        case Unit::Share: return formatShare(value);
        case Unit::Percent: return formatShare(value / 100);
        case Unit::Bytes: return formatBytes(value);
        case Unit::BytesPerSecond: return formatBytes(value) + "/s";
        case Unit::Ratio:
            if (value > 0 && value < 0.005) return "<0.01×";
            return (value < 9.995 ? fmt::format("{:.2f}", value) : rounded(value)) + "×";
        case Unit::Band: return std::string(column.bands[*integer]);
        case Unit::Id: return std::to_string(*integer);
        default: return integer ? withThousands(*integer) : rounded(value);
    }
}

}  // namespace

std::string formatSeconds(double seconds) {
    const double size = std::abs(seconds);
    if (size == 0) return "0 s";
    if (size < 999.5e-9) return fmt::format("{:.0f} ns", seconds * 1e9);
    if (size < 999.5e-6) return rounded(seconds * 1e6) + " µs";
    if (size < 999.5e-3) return rounded(seconds * 1e3) + " ms";
    if (size < 999.5) return rounded(seconds) + " s";
    if (size < 7200) return rounded(seconds / 60) + " min";
    return rounded(seconds / 3600) + " h";
}

std::string formatBytes(double bytes) {
    if (std::abs(bytes) < 999.5) return fmt::format("{:.0f} B", bytes);
    for (const char* unit : {" KiB", " MiB", " GiB", " TiB"}) {
        bytes /= 1024;
        if (std::abs(bytes) < 999.5) return rounded(bytes) + unit;
    }
    return rounded(bytes / 1024) + " PiB";
}

std::string formatShare(double fraction) {
    if (fraction == 0) return "0%";
    if (fraction > 0 && fraction < 0.0005) return "<0.1%";
    // Only all of something is 100 %.
    if (std::abs(fraction) < 1 - 1e-12) fraction = std::clamp(fraction, -0.999, 0.999);
    return rounded(fraction * 100) + "%";
}

std::string_view stageLabel(std::string_view stage) {
    return stage.empty() ? "(none)" : stage;
}

std::string formatCell(const Cell& cell, const Column& column) {
    if (isAbsent(cell)) return std::string(absentMark);
    if (column.unit == Unit::Stage) return std::string(stageLabel(textOf(cell)));
    if (column.unit == Unit::Text) return std::string(textOf(cell));
    const double percent = numberOf(cell) * (column.unit == Unit::Share ? 100 : 1);
    if (column.change && (column.unit == Unit::Share || column.unit == Unit::Percent) && percent != 0 &&
        std::abs(percent) < 0.05)
        return "≈0%";
    return (column.change && numberOf(cell) > 0 ? "+" : "") + formatNumber(cell, column);
}

std::string exactCell(const Cell& cell, const Column& column) {
    if (const auto* real = std::get_if<double>(&cell)) return fmt::to_string(*real);
    if (const auto* integer = std::get_if<std::int64_t>(&cell)) {
        return column.unit == Unit::Band ? formatCell(cell, column) : std::to_string(*integer);
    }
    return std::string(textOf(cell));
}

}  // namespace stagescope
