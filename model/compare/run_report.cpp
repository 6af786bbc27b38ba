#include "model/compare/run_report.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/compare/stages.h"
#include "model/daffodil/report.h"
#include "model/io/process_tables.h"
#include "model/table/export.h"
#include "model/table/markdown.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

std::string coverage(const Scope& scope) {
    const std::size_t covered = scope.processCount();
    const std::size_t all = scope.run->processCount;
    std::string inTime;
    if (const auto& interval = scope.selection.interval) {
        const std::int64_t origin = scope.run->traceSpan.begin;
        inTime = fmt::format(
            "Its I/O figures are of the calls that start from {:.6f} s to {:.6f} s into the run.\n\n",
            io::inSeconds(interval->begin - origin), io::inSeconds(interval->end - origin));
    }
    if (covered == all) return inTime;
    const auto& stage = scope.selection.stage;
    return fmt::format("This report covers part of the run: {}{} of its {}.\n\n",
                       stage ? fmt::format("stage {}, ", markdown::literal(stageLabel(*stage))) : "",
                       withThousands(covered), counted(all, "process")) +
           inTime;
}

std::string stageComparison(const Scope& scope, std::size_t top) {
    StageComparison comparison;
    if (scope.selection.stage) comparison.stages = {*scope.selection.stage};
    std::string text = "\n# Stages compared\n\nA dash means that the row is absent from the stage.\n";
    for (const auto& [view, heading] :
         {std::pair("methods", "Time by method"), std::pair("sizes", "Tables by rows"),
          std::pair("io-calls", "Time by I/O call")}) {
        if (!findView(view).appliesTo(*scope.run)) continue;
        comparison.view = view;
        text += fmt::format("\n## {}\n\n{}", heading,
                            exportTable(topRows(compareStages(scope, comparison), top), Format::Markdown));
    }
    return text + "\n";
}

std::string ioSections(const Scope& scope, std::size_t top) {
    const Table totals = withColumns(io::totalsTable(scope.io),
                                     {"elapsed_seconds", "processes", "hosts", "files", "bytes_read",
                                      "bytes_written", "bandwidth", "io_seconds", "metadata_share"});
    std::string text = "# I/O\n\n" + exportTable(totals, Format::Markdown);
    const auto add = [&](std::string_view title, const Table& table) {
        text += fmt::format("\n## {}\n\n{}", title, exportTable(topRows(table, top), Format::Markdown));
        if (table.rowCount() > top)
            text += fmt::format("\n{} not shown.\n", counted(table.rowCount() - top, "more row"));
    };
    // People compare reports from release to release, so the heading is the one that they always had.
    add("Stages", withTitle(io::stagesTable(scope.io, scope.run->stages), "seconds", "Wall time"));
    add("Processes", withTitle(io::processesTable(scope.io), "seconds", "Wall time"));
    for (const View& view : allViews()) {
        if (view.appliesTo == hasTraces) add(view.title, view.build(scope));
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
    const Run& run = *scope.run;
    return std::string(hasProfiles(run) ? daffodil::reportTitle : "") + coverage(scope) +
           (hasProfiles(run) ? daffodil::reportBody(scope.profile, options.top) : "") +
           (hasTraces(run) ? ioSections(scope, options.top) : "") +
           (options.compareStages ? stageComparison(scope, options.top) : "") + notes(run);
}

}  // namespace stagescope
