// The report that is handed to a colleague: `stagescope report`.
#pragma once

#include "model/compare/run_diff.h"
#include "model/document/document.h"

namespace stagescope {

struct SharedReport {
    Scope scope;
    SourcesPtr sources;
    std::optional<RunDiff> diff;  // with a baseline
    bool hasSource = true;        // if not, patches are left out too
    std::size_t top = 15;

    /// Reads source files. Throws Cancelled.
    [[nodiscard]] Document document() const;

    // Neither names a home folder.
    [[nodiscard]] std::string asHtml() const;
    [[nodiscard]] std::string asMarkdown() const;
};

}  // namespace stagescope
