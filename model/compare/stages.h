// Puts the stages of one run side by side.
#pragma once

#include "model/queries/views.h"

namespace stagescope {

struct StageComparison {
    std::string view = "methods";
    std::string metric;               // a column of the view; empty for its usual one
    bool asShare = false;             // of the stage's total, for a metric that adds up
    std::vector<std::string> stages;  // the columns, in order; empty for all, as they started
};

/// The columns of a view that can be compared.
std::vector<Column> metricsOf(const View& view, const RunPtr& run);

/// The one that a comparison starts with; empty if the run has none.
std::string leadingMetricOf(const View& view, const RunPtr& run);

/// A row for each row of the view and a column for each stage, absent where the stage lacks the row. Two
/// stages also get their difference and ratio. The scope's own stage is ignored. Throws UsageError.
Table compareStages(const Scope& scope, const StageComparison& comparison);

bool hasTooManyStagesToPlot(const Table& comparison);

/// What to plot of a comparison: its first rows in every stage. Where the stages are too many to tell apart,
/// it is the row `current` in those stages where it is largest.
Table comparisonChart(const Table& comparison, const RowOrder& rows, std::optional<RowIndex> current);

}  // namespace stagescope
