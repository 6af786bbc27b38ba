// Writes the costs of any run as a speedscope file.
#pragma once

#include "model/run/scope.h"

namespace stagescope::speedscope {

/// A profile for each stage, weighed by one metric. With no name, that is the metric that covers most of a
/// run. Throws UsageError if the run's call paths have no such metric.
std::string writeFile(const Scope& scope, const std::string& metric = {});

}  // namespace stagescope::speedscope
