// Decides whether a run has all of its figures.
#pragma once

#include "model/run/run.h"

namespace stagescope {

/// The problems that mean the run did more work than its figures show; none if it is complete. With a stage,
/// those that concern it or may. The banner, a stage's status, the verdicts of a diff and the gates all go by
/// this.
std::vector<Problem> gapsOf(const Run& run, const std::optional<std::string>& stage = {});

/// The first of some gaps, without the path to its file, and how many more there are.
std::string describeGaps(const std::vector<Problem>& gaps);

}  // namespace stagescope
