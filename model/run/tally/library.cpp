#include "model/run/tally/library.h"

#include <fmt/core.h>

#include <algorithm>

namespace stagescope {

bool MethodSet::has(std::string_view method) const {
    for (std::string_view pattern : patterns) {
        const bool isException = pattern.starts_with('!') && pattern != "!=";
        pattern.remove_prefix(isException ? 1 : 0);
        const bool fits = pattern.ends_with('*') ? method.starts_with(pattern.substr(0, pattern.size() - 1))
                          : pattern.starts_with('*') ? method.ends_with(pattern.substr(1))
                                                     : method == pattern;
        if (fits) return !isException;
    }
    return false;
}

std::string Method::label() const {
    return library ? library->labelOf(name) : name;
}

const TableLibrary* TableLibrary::named(std::string_view name) {
    const auto found = std::ranges::find(libraries::all(), name, &TableLibrary::name);
    return found == libraries::all().end() ? nullptr : *found;
}

std::string TableLibrary::labelOf(std::string_view method) const {
    return hasProfiler ? std::string(method) : fmt::format("{} ({})", method, name);
}

bool TableLibrary::scans(std::string_view method, bool isGivenTable) const {
    return !notScanning.has(method) || (isGivenTable && scanningWithMask.has(method));
}

bool TableLibrary::changesTable(std::string_view method, bool gaveTables) const {
    if (onlyReading.has(method) || withoutEffects.has(method)) return false;
    if (changingWithoutResult.has(method)) return !gaveTables;
    return othersChange || changing.has(method);
}

std::string makerOf(std::string_view how) {
    for (const TableLibrary* library : libraries::all()) {
        for (const auto& [way, method] : library->makers) {
            if (how.starts_with(way) && library->labelOf(way) == how) return method.label();
        }
    }
    return std::string(how);
}

}  // namespace stagescope
