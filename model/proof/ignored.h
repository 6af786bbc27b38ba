// What the user has named with --ignore.
#pragma once

#include <string>
#include <vector>

namespace stagescope {

/// A glob matches an output's name, its last part, or a folder that it lies in.
struct Ignored {
    std::vector<std::string> patterns;  // each GLOB or GLOB:COLUMN

    [[nodiscard]] bool hasWhole(const std::string& file) const;

    /// Globs of its columns, keys or lines.
    [[nodiscard]] std::vector<std::string> partsOf(const std::string& file) const;

    /// The option that would ignore it, as it is typed in a shell.
    static std::string optionFor(const std::string& file, const std::string& part = "");
};

}  // namespace stagescope
