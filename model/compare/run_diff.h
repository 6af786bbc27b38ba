// Compares any view of two runs, and gives each row a verdict.
#pragma once

#include "model/compare/comparison.h"
#include "model/queries/views.h"
#include "model/source/sources.h"

namespace stagescope {

/// A run beside its baseline.
struct RunDiff {
    Scope before;
    Scope after;
    SourcesPtr sourcesBefore;
    SourcesPtr sourcesAfter;
    std::vector<std::string> ignoredOutputs;  // globs

    /// Each figure of the view before, after and as a change, with a `verdict`; the largest change
    /// comes first. A row that is in the later run has its key there. Throws UsageError.
    [[nodiscard]] Table table(std::string_view view) const;

    /// The same for code to read, of a view that has figures.
    [[nodiscard]] Comparison rowsOf(std::string_view view) const;
    [[nodiscard]] Comparison stages() const;

    /// Those of either run, and those that any run has.
    [[nodiscard]] std::vector<Metric> metrics() const;

    /// Whether either side lacks figures of the stage, through gaps or unticked processes. With no stage, of
    /// any that is selected.
    [[nodiscard]] bool lacksFigures(const std::optional<std::string>& stage = {}) const;
};

/// Whether a column of a diff has the earlier run's values.
inline bool isOfBaseline(const Column& column) {
    return column.name.ends_with("_before");
}

/// The views that can be compared and that either run has figures for.
std::vector<const View*> diffableViews(const Run& before, const Run& after);

}  // namespace stagescope
