// The report of `combine`.
#pragma once

#include "model/document/document.h"
#include "model/run/scope.h"

namespace stagescope {

struct ReportOptions {
    std::size_t top = 30;
    bool compareStages = false;
};

/// Daffodil's report for the scope, the scope's other figures, what it leaves out of the run, and the run's
/// problems.
Document runReport(const Scope& scope, const ReportOptions& options);

/// A sentence on each of its problems.
Document::List notesOn(const Run& run);

/// runReport() as the text of report.md.
std::string reportFile(const Scope& scope, const ReportOptions& options);

}  // namespace stagescope
