#include "model/report/diff_report.h"

#include <fmt/core.h>

#include <cmath>

#include "model/base/text.h"
#include "model/run/columns.h"
#include "model/run/completeness.h"
#include "model/run/elapsed.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

std::string change(double before, double after, const Column& column = {.unit = Unit::Seconds}) {
    const Column percent{.unit = Unit::Percent, .change = true};
    return fmt::format("{} to {} ({})", formatCell(cellOf(before, column.unit), column),
                       formatCell(cellOf(after, column.unit), column),
                       formatCell(quotient(100 * (after - before), before), percent));
}

/// " Title: before to after."; nothing if a stage has the figure on one side only, or no stage has it.
std::string totalOf(const Table& stages, const Column& figure) {
    const std::string& column = figure.name;
    if (!stages.findColumn(column + "_before")) return {};
    std::optional<double> before;
    std::optional<double> after;
    for (RowIndex row = 0; row < stages.rowCount(); ++row) {
        const Cell& was = stages.at(row, column + "_before");
        const Cell& is = stages.at(row, column + "_after");
        if (isAbsent(stages.at(row, column + "_change")) && isAbsent(was) != isAbsent(is)) return {};
        if (!isAbsent(was)) addTo(before, numberOf(was));
        if (!isAbsent(is)) addTo(after, numberOf(is));
    }
    if (!before && !after) return {};
    return fmt::format(" {}: {}.", figure.title, change(before.value_or(0), after.value_or(0), figure));
}

std::string totals(const RunDiff& diff, const Table& stages) {
    const auto before = Elapsed::of(diff.before).total;
    const auto after = Elapsed::of(diff.after).total;
    const bool hasWorkers =
        std::max(diff.before.processes.size(), diff.after.processes.size()) > stages.rowCount();
    std::string text = before && after ? "Elapsed: " + change(*before, *after) + "." : "";
    if (hasWorkers || text.empty()) text += totalOf(stages, columns::processTime);
    for (const Metric& metric : diff.metrics()) {
        if (!metric.where.empty() || (metric.topic == &topics::stacks && !metric.column.detail))
            text += totalOf(stages, metric.column);
    }
    return std::string(trimmed(text));
}

std::vector<std::string> stagesJudged(const RunDiff& diff, const Table& stages, std::string_view verdict) {
    const std::vector<Metric> metrics = diff.metrics();
    std::vector<std::string> entries;
    for (RowIndex row = 0; row < stages.rowCount(); ++row) {
        if (textOf(stages.at(row, "verdict")) != verdict) continue;
        const Column percent{.unit = Unit::Percent, .change = true};
        const bool inBoth =
            verdict != verdict::added && verdict != verdict::gone && verdict != verdict::incomplete;
        const std::string judgedBy(textOf(stages.at(row, "judged_by")));
        std::string figure = formatCell(stages.at(row, judgedBy + "_percent"), percent);
        if (const auto metric = std::ranges::find(metrics, judgedBy, &Metric::name); !metric->where.empty())
            figure.append(" ").append(metric->where);
        entries.push_back(std::string(stageLabel(textOf(stages.at(row, "stage")))) +
                          (inBoth ? " (" + figure + ")" : ""));
    }
    return entries;
}

void addWarnings(std::vector<std::string>& sentences, const Scope& scope, std::string_view which) {
    if (const auto gaps = gapsOf(*scope.run, scope.selection.stage); !gaps.empty())
        sentences.push_back(fmt::format("The {} is incomplete: {}", which, describeGaps(gaps)));
    std::set<Path> flawed;
    for (const Problem& problem : scope.run->problems) {
        if (problem.severity != Severity::Warning || problem.losesFigures) continue;
        if (problem.file.empty()) {
            sentences.push_back(fmt::format("In the {}: {}.", which, problem.cause));
        } else {
            flawed.insert(problem.file);
        }
    }
    if (!flawed.empty())
        sentences.push_back(
            fmt::format("The {} has warnings about {}.", which, counted(flawed.size(), "file")));
}

/// The elapsed time of the longest stages, before and after; none if it is not known, or there is only one
/// stage.
void addChart(Document& document, const Table& stages, std::size_t most) {
    if (stages.rowCount() < 2 || !stages.findColumn("elapsed_seconds_before")) return;
    RowOrder rows = sortedRows(stages, {stages.column("elapsed_seconds_before"), true});
    rows.resize(std::min(rows.size(), most));
    std::ranges::sort(rows);
    const Table chart =
        withColumns(subtable(stages, rows), {"stage", "elapsed_seconds_before", "elapsed_seconds_after"});
    document.addHeading(3, "Elapsed time");
    document.blocks.emplace_back(Document::Chart{std::make_shared<const Table>(
        withTitle(withTitle(chart, "elapsed_seconds_before", "before"), "elapsed_seconds_after", "after"))});
}

}  // namespace

std::vector<std::string> diffSummary(const RunDiff& diff) {
    const Table stages = diff.table("stages");
    std::vector<std::string> sentences;
    addWarnings(sentences, diff.before, "baseline");
    addWarnings(sentences, diff.after, "later run");
    if (!diff.after.selection.unticked.empty())
        sentences.emplace_back("The later run's unticked processes are left out; the baseline is whole.");
    if (stagesJudged(diff, stages, verdict::incomplete).empty() && !diff.lacksFigures())
        sentences.push_back(totals(diff, stages));
    const std::vector<std::pair<std::string_view, std::string_view>> openings = {
        {verdict::faster, "Faster"},
        {verdict::slower, "Slower"},
        {verdict::recounted, "Other counts in about the same time"},
        {verdict::unconfirmed, "Unconfirmed, as such figures vary from run to run and no count bears it out"},
        {verdict::incomplete, "Not comparable, as figures are missing"},
        {verdict::same, "The same"},
        {verdict::added, "New stages"},
        {verdict::gone, "Stages that are gone"}};
    for (const auto& [verdict, opening] : openings) {
        if (const auto entries = stagesJudged(diff, stages, verdict); !entries.empty()) {
            sentences.push_back(fmt::format("{}: {}.", opening, listed(entries)));
        }
    }
    return sentences;
}

Table stageChanges(const RunDiff& diff) {
    Table all = diff.table("stages");
    if (!all.findColumn("elapsed_seconds_change")) return all;
    std::vector<std::string> names = {"stage", "verdict", "elapsed_seconds_before", "elapsed_seconds_after",
                                      "elapsed_seconds_percent"};
    for (const Column& column : all.columns()) {
        if (column.unit == Unit::Percent && !column.detail && std::ranges::count(names, column.name) == 0)
            names.push_back(column.name);
    }
    return withColumns(all, names);
}

Document diffReport(const RunDiff& diff, std::optional<std::size_t> top,
                    const std::vector<std::string>& limitsPassed) {
    constexpr std::size_t usualTop = 15;
    Document document{.title = "Profile changes"};
    if (const auto& stage = diff.after.selection.stage)
        document.addParagraph(fmt::format("Stage {} only.", stageLabel(*stage)));
    Document::List summary;
    for (const std::string& sentence : limitsPassed)
        summary.items.push_back({{"Over a limit.", Span::Style::Strong}, {" " + sentence}});
    for (const std::string& sentence : diffSummary(diff)) summary.items.push_back({{sentence}});
    document.blocks.emplace_back(std::move(summary));
    for (const View* view : diffableViews(*diff.before.run, *diff.after.run)) {
        if (view->isTree || !view->isInDiffReport) continue;
        const Table table = diff.table(view->name);
        const bool isStages = view->name == "stages";
        const std::size_t shown = isStages ? table.rowCount() : top.value_or(usualTop);
        document.addHeading(3, view->title);
        document.addTable(topRows(table, shown));
        if (table.rowCount() > shown)
            document.addParagraph(counted(table.rowCount() - shown, "row") +
                                  " with smaller changes not shown.");
        if (isStages) addChart(document, table, usualTop);
    }
    return document;
}

}  // namespace stagescope
