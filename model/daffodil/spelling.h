#pragma once

#include <string>
#include <string_view>

#include "model/daffodil/totals.h"

// How Daffodil, and Python under it, spell things.
namespace stagescope::daffodil {

/// round(value, decimals)
double pythonRound(double value, int decimals);

/// Text over `limit` characters loses its middle to "..".
std::string shortened(std::string_view text, std::size_t limit);

/// The name that a stage has once it has been through a profile file.
std::string asStoredName(std::string_view name);

/// The first band where twice the running count reaches the total; none if all are empty.
std::optional<std::size_t> medianBand(const Bands& bands);

/// The method whose calls make the tables that have this `how`.
std::string_view methodOfHow(std::string_view how);

struct SiteName {
    std::string_view module;  // "pkg.module", "script.py" or "<string>"
    int line = 0;             // 0 if the site has none
};
SiteName parseSite(std::string_view site);

}  // namespace stagescope::daffodil
