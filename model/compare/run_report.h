#pragma once

#include "model/run/scope.h"

namespace stagescope {

struct ReportOptions {
    std::size_t top = 30;
    bool compareStages = false;
};

/// report.md: Daffodil's report for the scope, what it leaves out of the run, and the run's problems.
std::string runReport(const Scope& scope, const ReportOptions& options);

}  // namespace stagescope
