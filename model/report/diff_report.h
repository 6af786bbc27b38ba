// The report that compares two runs.
#pragma once

#include "model/compare/output_diff.h"
#include "model/document/document.h"

namespace stagescope {

/// What every account of a diff starts with.
struct DiffOverview {
    explicit DiffOverview(const RunDiff& diff);

    /// The stages, cut to fit a screen: their elapsed times, and the percentages of the rest.
    [[nodiscard]] Table stagesInBrief() const;

    /// The elapsed time of the longest stages, before and after; none if it is not known, or there is only
    /// one stage.
    [[nodiscard]] std::optional<Document::Chart> elapsedChart() const;

    Table stages;
    OutputDiff outputs;

    /// What became of the outputs and the verdict on them, what got faster and what slower, and why the
    /// figures may not be comparable.
    std::vector<std::string> sentences;
};

/// The overview and the largest changes of every view, for a terminal or a pull request.
/// The sentences of any limits that were exceeded follow the verdict on the outputs.
Document diffReport(const RunDiff& diff, const DiffOverview& overview, std::optional<std::size_t> top = {},
                    const std::vector<std::string>& limitsExceeded = {});

/// The diff of a view other than the stages, cut to its times and counts.
Table inBrief(Table changes);

}  // namespace stagescope
