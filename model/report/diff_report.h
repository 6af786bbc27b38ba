// The report that compares two runs.
#pragma once

#include "model/compare/run_diff.h"
#include "model/document/document.h"

namespace stagescope {

/// Sentences that say what got faster and what slower, and why the figures may not be comparable.
std::vector<std::string> diffSummary(const RunDiff& diff);

/// The summary and the largest changes of every view, for a terminal or a pull request.
/// The sentences of any limits that were passed come first.
Document diffReport(const RunDiff& diff, std::optional<std::size_t> top = {},
                    const std::vector<std::string>& limitsPassed = {});

/// The diff of the stages, cut to fit a screen: their elapsed times, and the percentages of the rest.
Table stageChanges(const RunDiff& diff);

}  // namespace stagescope
