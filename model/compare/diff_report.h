#pragma once

#include "model/compare/run_diff.h"
#include "model/table/export.h"

namespace stagescope {

/// Sentences that say what got faster and what slower, and why the figures may not be comparable.
std::vector<std::string> diffSummary(const RunDiff& diff);

/// The summary and the largest changes of every view, as text or as Markdown for a pull request.
std::string diffReport(const RunDiff& diff, Format format, std::size_t top = 15);

}  // namespace stagescope
