// Compares the repeats of two runs.
#pragma once

#include "model/compare/measured_change.h"
#include "model/compare/run_diff.h"

namespace stagescope {

/// By the name of its column: `elapsed_seconds`, `cpu_seconds` and, if it is known, `peak_bytes`. The elapsed
/// time is without that spent waiting for a free core. Empty unless both runs have two repeats or more.
using MeasuredChanges = std::map<std::string, MeasuredChange, std::less<>>;

MeasuredChanges changesBetween(const std::vector<Repeat>& before, const std::vector<Repeat>& after);

MeasuredChanges changesOfStage(const RunDiff& diff, std::string_view stage);

/// Of the whole commands, or of the stage that is selected.
MeasuredChanges changesOfAllStages(const RunDiff& diff);

/// A run's table of stages, with the typical figures of the repeats in place of those that were recorded.
Table withRepeats(const Table& stages, const RunDiff& diff, double MeasuredChange::* side);

}  // namespace stagescope
