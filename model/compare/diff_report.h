#pragma once

#include "model/compare/run_diff.h"
#include "model/table/export.h"

namespace stagescope {

/// Sentences that say what got faster and what slower, and why the figures may not be comparable.
std::vector<std::string> diffSummary(const RunDiff& diff);

/// The summary and the largest changes of every view, as text or as Markdown for a pull request.
/// The sentences of any limits that were passed come first.
std::string diffReport(const RunDiff& diff, Format format, std::optional<std::size_t> top = {},
                       const std::vector<std::string>& limitsPassed = {});

}  // namespace stagescope
