#include "model/compare/run_report.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/compare/stages.h"
#include "model/daffodil/report.h"
#include "model/table/export.h"
#include "model/table/markdown.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

std::string coverage(const Scope& scope) {
    const std::size_t covered = scope.profile.byStage->processes.size();
    const std::size_t all = scope.run->processes.size();
    if (covered == all) return {};
    const auto& stage = scope.selection.stage;
    return fmt::format("This report covers part of the run: {}{} of its {}.\n\n",
                       stage ? fmt::format("stage {}, ", markdown::literal(stageLabel(*stage))) : "",
                       withThousands(covered), counted(all, "process"));
}

std::string stageComparison(const Scope& scope, std::size_t top) {
    StageComparison comparison;
    if (scope.selection.stage) comparison.stages = {*scope.selection.stage};
    std::string text = "\n# Stages compared\n\nA dash means that the row is absent from the stage.\n";
    for (const auto& [view, heading] :
         {std::pair("methods", "Time by method"), std::pair("sizes", "Tables by rows")}) {
        comparison.view = view;
        text += fmt::format("\n## {}\n\n{}", heading,
                            exportTable(topRows(compareStages(scope, comparison), top), Format::Markdown));
    }
    return text + "\n";
}

std::string notes(const Run& run) {
    if (run.problems.empty()) return {};
    std::string text = "\n# Notes\n\n";
    for (Problem problem : run.problems) {
        // A report gets passed on, so it names files without the path to them.
        const Path folder = run.paths.size() > 1 ? problem.file.parent_path().filename() : Path();
        if (!problem.file.empty()) problem.file = folder / problem.file.filename();
        text += "- " + markdown::literalWords(problem.sentence()) + "\n";
    }
    return text;
}

}  // namespace

std::string runReport(const Scope& scope, const ReportOptions& options) {
    return std::string(daffodil::reportTitle) + coverage(scope) +
           daffodil::reportBody(scope.profile, options.top) +
           (options.compareStages ? stageComparison(scope, options.top) : "") + notes(*scope.run);
}

}  // namespace stagescope
