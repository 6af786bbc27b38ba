#include "model/report/run_report.h"

#include <fmt/core.h>

#include "model/base/text.h"
#include "model/compare/stages.h"
#include "model/document/render.h"
#include "model/import/daffodil/report.h"
#include "model/io/figures.h"
#include "model/io/process_tables.h"
#include "model/report/top_rows.h"
#include "model/run/tally/table_calls.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

void addCoverage(Document& document, const Scope& scope) {
    const auto covered = std::ssize(scope.processes);
    const auto all = std::ssize(scope.run->processes);
    if (covered < all) {
        Text text = {{"This report covers part of the run: "}};
        if (const auto& stage = scope.selection.stage)
            text.insert(text.end(),
                        {{"stage "}, {std::string(stageLabel(*stage)), Span::Style::Name}, {", "}});
        text.push_back({fmt::format("{} of its {}.", withThousands(covered), counted(all, "process"))});
        document.blocks.emplace_back(Document::Paragraph{text});
    }
    if (const auto& interval = scope.selection.interval) {
        const std::int64_t origin = scope.run->clockedSpan.begin;
        document.addParagraph(fmt::format(
            "Its sampled times, and its I/O calls, are those from {:.6f} s to {:.6f} s into the run.",
            inSeconds(interval->begin - origin), inSeconds(interval->end - origin)));
    }
}

void addSection(Document& document, std::string_view title, const Table& table, std::size_t top) {
    document.addHeading(2, title);
    addTopRows(document, table, top);
}

void addViews(Document& document, const Scope& scope, const Topic& topic, std::size_t top) {
    for (const View& view : allViews()) {
        if (view.needs == &topic && view.isInRunReport && !view.isTree)
            addSection(document, view.title, view.build(scope), top);
    }
}

void addIo(Document& document, const Scope& scope, std::size_t top) {
    const io::Traces& traces = io::tracesOf(scope);
    document.addHeading(1, "I/O");
    document.addTable(
        withColumns(totalsTable(traces), {"elapsed_seconds", "processes", "hosts", "files", "bytes_read",
                                          "bytes_written", "bandwidth", "io_seconds", "metadata_share"}));
    // People compare reports from release to release, so the heading is the one that they always had.
    addSection(document, "Stages", withTitle(stagesTable(traces, scope.run->stages), "seconds", "Wall time"),
               top);
    addSection(document, "Processes", withTitle(processesTable(traces), "seconds", "Wall time"), top);
    addViews(document, scope, topics::io, top);
}

void addStageComparison(Document& document, const Scope& scope, std::size_t top) {
    StageComparison comparison;
    if (scope.selection.stage) comparison.stages = {*scope.selection.stage};
    document.addHeading(1, "Stages compared", true);
    document.addParagraph("A dash means that the row is absent from the stage.");
    for (const auto& [view, heading] :
         {std::pair("methods", "Time by method"), std::pair("sizes", "Tables by rows"),
          std::pair("io-calls", "Time by I/O call"), std::pair("functions", "Own cost by function")}) {
        if (!findView(view).appliesTo(*scope.run)) continue;
        comparison.view = view;
        document.addHeading(2, heading);
        document.addTable(topRows(compareStages(scope, comparison), top));
    }
}

}  // namespace

Document::List notesOn(const Run& run) {
    Document::List notes;
    for (Problem problem : run.problems) {
        // A report gets passed on, so it names files without the path to them.
        const Path folder = run.paths.size() > 1 ? problem.file.parent_path().filename() : Path();
        if (!problem.file.empty()) problem.file = folder / problem.file.filename();
        notes.items.push_back({{problem.sentence()}});
    }
    return notes;
}

Document runReport(const Scope& scope, const ReportOptions& options) {
    const Run& run = *scope.run;
    Document document;
    if (tally::hasCallsOf(libraries::daffodil, run)) document.addHeading(1, daffodil::reportTitle);
    addCoverage(document, scope);
    if (tally::hasCallsOf(libraries::daffodil, run))
        document.blocks.emplace_back(Document::ReadyMarkdown{
            daffodil::reportBody(tally::tableCallsOf(scope).of(libraries::daffodil), options.top)});
    if (!tally::isOfDaffodilAlone(run)) {
        document.addHeading(1, "Table calls of every library");
        addViews(document, scope, topics::tableCalls, options.top);
    }
    if (run.has(topics::io)) addIo(document, scope, options.top);
    if (run.has(topics::stacks)) {
        document.addHeading(1, "Call stacks");
        addViews(document, scope, topics::stacks, options.top);
    }
    if (run.has(topics::recordings)) {
        document.addHeading(1, "Recording");
        addSection(document, "Stages",
                   withColumns(findView("stages").build(scope),
                               {"stage", "elapsed_seconds", "cpu_seconds", "peak_bytes"}),
                   options.top);
        addViews(document, scope, topics::recordings, options.top);
    }
    if (options.compareStages) addStageComparison(document, scope, options.top);
    if (!run.problems.empty()) {
        document.addHeading(1, "Notes", true);
        document.blocks.emplace_back(notesOn(run));
    }
    return document;
}

std::string reportFile(const Scope& scope, const ReportOptions& options) {
    // Daffodil's report ends in a blank line.
    return asMarkdown(runReport(scope, options)) + (scope.run->problems.empty() ? "\n" : "");
}

}  // namespace stagescope
