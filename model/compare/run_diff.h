// Compares any view of two runs, and gives each row a verdict.
#pragma once

#include "model/queries/views.h"
#include "model/source/sources.h"

namespace stagescope {

/// A run beside its baseline.
struct RunDiff {
    Scope before;
    Scope after;
    SourcesPtr sourcesBefore;
    SourcesPtr sourcesAfter;

    /// Each figure of the view before, after and as a change, with a `verdict`; the largest change
    /// comes first. A row that is in the later run has its key there. Throws UsageError.
    [[nodiscard]] Table table(std::string_view view) const;

    /// Those of either run, and those that any run has.
    [[nodiscard]] std::vector<Metric> metrics() const;

    /// Whether either side lacks figures of the stage, through gaps or unticked processes. With no stage, of
    /// any that is selected.
    [[nodiscard]] bool lacksFigures(const std::optional<std::string>& stage = {}) const;
};

/// The views that can be compared and that either run has figures for.
std::vector<const View*> diffableViews(const Run& before, const Run& after);

namespace verdict {
inline constexpr std::string_view added = "new";
inline constexpr std::string_view gone = "gone";
inline constexpr std::string_view faster = "faster";
inline constexpr std::string_view slower = "slower";
inline constexpr std::string_view recounted = "counts changed";  // and the time hardly did
inline constexpr std::string_view unconfirmed = "unconfirmed";   // the time changed and the counts hardly did
inline constexpr std::string_view incomplete = "incomplete";     // a run lacks figures that it should have
inline constexpr std::string_view same = "same";
}  // namespace verdict

}  // namespace stagescope
