// What `diff` and `prove` share: their options, and printing a comparison with its gates.
#pragma once

#include "app/arguments.h"
#include "model/compare/gates.h"

namespace stagescope {

struct DiffOptions {
    Path before;
    Path after;
    InputOptions input;  // for both, without paths
    std::string view;
    std::optional<std::string> stage;
    std::vector<Path> sources;
    std::vector<Path> baselineSources;
    std::vector<std::string> limits;
    std::vector<std::string> mayBeGone;
    std::vector<std::string> ignoredOutputs;
    bool needsSameOutputs = false;
    PrintOptions print;

    /// Otherwise one table is printed.
    [[nodiscard]] bool isSummary() const;

    /// Throws UsageError if the options do not go together.
    [[nodiscard]] std::vector<Gate> checkedGates() const;
};

/// --view, the gates and the format.
Arguments diffArguments(DiffOptions& options);

/// Returns the exit code.
int printDiff(const DiffOptions& options);

}  // namespace stagescope
