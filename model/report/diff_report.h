// The report that compares two runs.
#pragma once

#include "model/compare/run_diff.h"
#include "model/document/document.h"

namespace stagescope {

/// Sentences that say what got faster and what slower, and why the figures may not be comparable.
std::vector<std::string> diffSummary(const RunDiff& diff);

/// The summary and the largest changes of every view, for a terminal or a pull request.
/// The sentences of any limits that were exceeded come first.
Document diffReport(const RunDiff& diff, std::optional<std::size_t> top = {},
                    const std::vector<std::string>& limitsExceeded = {});

/// The diff of the stages, cut to fit a screen: their elapsed times, and the percentages of the rest.
Table stageChanges(const RunDiff& diff);

/// The diff of another view, cut in the same way to its times and counts.
Table inBrief(Table changes);

/// The elapsed time of the longest stages, before and after; none if it is not known, or there is only one
/// stage.
std::optional<Document::Chart> elapsedChart(const RunDiff& diff);

}  // namespace stagescope
