#include "app/arguments.h"

#include "model/proof/obstacles.h"

namespace stagescope {

Arguments together(std::initializer_list<Arguments> groups) {
    Arguments all;
    for (const Arguments& group : groups) all.insert(all.end(), group.begin(), group.end());
    return all;
}

Argument recursiveArgument(bool& recursive) {
    return {"--recursive", "", &recursive, "Read the profiles and traces in a run's subfolders too"};
}

Argument sourceArgument(std::vector<Path>& folders) {
    return {"--source", "DIR", &folders, "A folder that holds the profiled code; may be repeated"};
}

Argument baselineSourceArgument(std::vector<Path>& folders) {
    return {"--baseline-source", "DIR", &folders, "The same for the baseline"};
}

Arguments readingArguments(InputOptions& input) {
    return {{"--skip-damaged", "", &input.skipDamaged, "Go on without damaged files, and list them"},
            recursiveArgument(input.recursive)};
}

Arguments inputArguments(InputOptions& input, bool required) {
    Arguments arguments = readingArguments(input);
    arguments.push_back({.name = "PATH",
                         .target = &input.paths,
                         .help = "Profiles, traces and call stacks, or folders or archives that hold them",
                         .required = required});
    return arguments;
}

Arguments permissionArguments(Permissions& permissions) {
    return {{"--allow-network", "", &permissions.allowsNetwork,
             "Run a stage again that uses the network or a database server, and only reads from there"},
            {"--in-place", "", &permissions.isInPlace,
             "Run stages again on your real files, and not as rehearsals"}};
}

Arguments printArguments(PrintOptions& print) {
    return {{"--format", "FORMAT", &print.format, "csv and json are exact", {"text", "md", "csv", "json"}},
            {"--filter", "TEXT", &print.filter, "Only rows whose names hold every word of TEXT"},
            {"--sort", "COLUMN", &print.sort, "Sort by this column, named as in the JSON; largest first"},
            {"--reverse", "", &print.reverse, "Reverse the order"},
            {"--top", "N", &print.top, "Only the first N rows"}};
}

}  // namespace stagescope
