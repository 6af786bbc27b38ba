// The arguments that several subcommands share.
#pragma once

#include "app/command.h"

namespace stagescope {

struct Permissions;

struct InputOptions {
    std::vector<Path> paths;
    bool skipDamaged = false;
    bool recursive = false;

    [[nodiscard]] InputOptions of(const Path& path) const { return {{path}, skipDamaged, recursive}; }
};

/// How a Table is printed.
struct PrintOptions {
    Format format = Format::Text;
    std::string filter;
    std::string sort;
    bool reverse = false;
    std::optional<std::size_t> top;
};

using Arguments = std::vector<Argument>;
Arguments together(std::initializer_list<Arguments> groups);

Argument recursiveArgument(bool& recursive);
Argument sourceArgument(std::vector<Path>& folders);
Argument baselineSourceArgument(std::vector<Path>& folders);

/// --skip-damaged and --recursive.
Arguments readingArguments(InputOptions& input);

/// The same and PATH.
Arguments inputArguments(InputOptions& input, bool required = true);

/// --allow-network and --in-place.
Arguments permissionArguments(Permissions& permissions);

Arguments printArguments(PrintOptions& print);

}  // namespace stagescope
