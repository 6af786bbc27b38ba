// Reads optimizations.yaml.
#pragma once

#include <map>

#include "model/table/files.h"

namespace stagescope::optimize {

/// The contents of an optimizations.yaml.
struct Settings {
    bool filterColumns = false;
    bool joinByLookups = false;
    bool bundleRowPasses = false;
    bool bundleKeyPasses = false;
    bool aggressive = false;

    /// The columns that an input must keep, by the input's name.
    std::map<std::string, std::vector<std::string>> contracts;

    /// One of `switches`, or "all". Throws UsageError.
    void enable(std::string_view key);

    struct Switch {
        std::string_view key;
        bool Settings::* setting;
        std::string_view off, on;
        std::string_view effect;
    };
    static const std::vector<Switch> switches;
    static const Switch& switchOf(bool Settings::* setting);
};

using Setting = bool Settings::*;

/// From the optimizations.yaml in these folders' trees or above them, up to the repository's root; the
/// defaults if there is none. Throws Failure, naming the place, for an unknown key or value or a second such
/// file.
Settings settingsFor(const std::vector<Path>& folders);

}  // namespace stagescope::optimize
