// Spells figures for people, with units.
#pragma once

#include <string>

#include "model/table/table.h"

namespace stagescope {

inline constexpr std::string_view absentMark = "–";

/// With a unit that fits: "15.9 s", "463 ms", "2.2 µs".
std::string formatSeconds(double seconds);
std::string formatShare(double fraction);
std::string formatBytes(double bytes);
std::string_view stageLabel(std::string_view stage);

/// The cell as people read it. Every figure on screen or in a terminal comes through here.
std::string formatCell(const Cell& cell, const Column& column);

/// The cell with nothing rounded: seconds as seconds, shares as fractions, empty if absent.
std::string exactCell(const Cell& cell, const Column& column);

}  // namespace stagescope
