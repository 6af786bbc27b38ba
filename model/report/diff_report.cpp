#include "model/report/diff_report.h"

#include <fmt/core.h>

#include <cmath>

#include "model/base/text.h"
#include "model/compare/queued_time.h"
#include "model/compare/repeated_stages.h"
#include "model/report/top_rows.h"
#include "model/run/columns.h"
#include "model/run/completeness.h"
#include "model/run/elapsed.h"
#include "model/run/manifest/stage_notes.h"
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
std::string totalOf(const Comparison& stages, const Column& figure) {
    const std::optional<std::size_t> place = stages.placeOf(figure.name);
    if (!place) return {};
    std::optional<double> before;
    std::optional<double> after;
    for (const Comparison::Row& stage : stages.rows) {
        const auto& [was, is, isComparable] = stage.changes[*place];
        if (!isComparable && isAbsent(was) != isAbsent(is)) return {};
        if (!isAbsent(was)) addTo(before, numberOf(was));
        if (!isAbsent(is)) addTo(after, numberOf(is));
    }
    if (!before && !after) return {};
    return fmt::format(" {}: {}.", figure.title, change(before.value_or(0), after.value_or(0), figure));
}

std::string repeatedTotals(const MeasuredChanges& changes) {
    const MeasuredChange& time = changes.at("elapsed_seconds");
    std::string text = fmt::format("Elapsed, over the repeats: {} to {}, {}.", formatSeconds(time.before),
                                   formatSeconds(time.after), time.inWords());
    if (const auto cpu = changes.find("cpu_seconds"); cpu != changes.end())
        text += " CPU: " + change(cpu->second.before, cpu->second.after) + ".";
    if (const auto peak = changes.find("peak_bytes"); peak != changes.end())
        text +=
            " Peak memory: " + change(peak->second.before, peak->second.after, {.unit = Unit::Bytes}) + ".";
    return text;
}

std::string waitsForCores(const RunDiff& diff, std::string_view remark) {
    std::string text;
    for (const auto& [scope, which] : {std::pair{&diff.before, "baseline"}, {&diff.after, "later run"}}) {
        const QueuedTime queued(*scope);
        if (queued.seconds >= slightSeconds && queued.worstShare >= usualNoise)
            text += fmt::format(" The {} waited {} for a free core.", which, formatSeconds(queued.seconds));
    }
    return text.empty() ? text : text.append(remark);
}

std::string totals(const RunDiff& diff, const Comparison& stages) {
    if (const MeasuredChanges changes = changesOfAllStages(diff); changes.contains("elapsed_seconds"))
        return repeatedTotals(changes) +
               waitsForCores(diff, " The times of rows include such waits, and those of the repeats do not.");
    const auto before = Elapsed::of(diff.before).total;
    const auto after = Elapsed::of(diff.after).total;
    const bool hasWorkers =
        std::max(diff.before.processes.size(), diff.after.processes.size()) > stages.rows.size();
    std::string text = before && after ? "Elapsed: " + change(*before, *after) + "." : "";
    if (hasWorkers || text.empty()) text += totalOf(stages, columns::processTime);
    for (const Metric& metric : diff.metrics()) {
        if (!metric.where.empty() || (metric.topic == &topics::stacks && !metric.column.detail))
            text += totalOf(stages, metric.column);
    }
    text += waitsForCores(diff, "");
    return std::string(trimmed(text));
}

std::vector<std::string> stagesJudged(const RunDiff& diff, const Comparison& stages,
                                      std::string_view verdict) {
    const std::vector<Metric> metrics = diff.metrics();
    std::vector<std::string> entries;
    for (const Comparison::Row& row : stages.rows) {
        if (row.verdict != verdict) continue;
        const bool inBoth =
            verdict != verdict::added && verdict != verdict::gone && verdict != verdict::incomplete;
        std::string figure =
            formatCell(row.changes[row.judgedBy].percent(), {.unit = Unit::Percent, .change = true});
        const auto metric = std::ranges::find(metrics, stages.figures[row.judgedBy].name, &Metric::name);
        if (!metric->where.empty()) figure.append(" ").append(metric->where);
        const std::string& stage = row.key;
        if (inBoth && row.evidence->repeats) {
            const MeasuredChange& time = *row.evidence->repeats;
            entries.push_back(
                fmt::format("{} {} {}", stageLabel(stage), time.isSure() ? "is" : "has", time.inWords()));
        } else {
            entries.push_back(std::string(stageLabel(stage)) + (inBoth ? " (" + figure + ")" : ""));
        }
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

constexpr std::size_t usualTop = 15;

}  // namespace

std::optional<Document::Chart> DiffOverview::elapsedChart() const {
    if (stages.rowCount() < 2 || !stages.findColumn("elapsed_seconds_before")) return {};
    RowOrder rows = sortedRows(stages, {stages.column("elapsed_seconds_before"), true});
    rows.resize(std::min(rows.size(), usualTop));
    std::ranges::sort(rows);
    const Table chart =
        withColumns(subtable(stages, rows), {"stage", "elapsed_seconds_before", "elapsed_seconds_after"});
    return Document::Chart{std::make_shared<const Table>(
        withTitle(withTitle(chart, "elapsed_seconds_before", "before"), "elapsed_seconds_after", "after"))};
}

Table inBrief(Table changes) {
    // Where rows hold one another, as callers do, only their own figures say which one changed.
    const bool hasOwn = changes.findColumn("self_seconds_change").has_value();
    const std::string time = hasOwn ? "self_seconds" : "seconds";
    if (!changes.findColumn(time + "_change")) return changes;
    std::vector<std::string> names;
    for (const Column& column : changes.columns()) {
        const bool isTime = column.name == time + "_before" || column.name == time + "_after" ||
                            column.name == time + "_change";
        const bool isCount = column.unit == Unit::Count && !column.detail && !column.change;
        if ((column.isText() && !column.detail && column.name != "matched_by") || isTime || isCount)
            names.push_back(column.name);
    }
    RowOrder rows = sortedRows(changes, {});
    std::erase_if(rows, [&](RowIndex row) { return textOf(changes.at(row, "verdict")) == verdict::same; });
    changes.whyEmpty = "Nothing changed.";
    std::ranges::stable_sort(rows, std::greater(), [&](RowIndex row) {
        return std::abs(numberOf(changes.at(row, time + "_change")));
    });
    return withColumns(subtable(changes, rows), names);
}

DiffOverview::DiffOverview(const RunDiff& diff)
    : stages(diff.table("stages")), outputs(OutputDiff::of(diff)) {
    if (!outputs.sentence.empty()) sentences = {outputs.sentence, outputs.verdict.sentence};
    addWarnings(sentences, diff.before, "baseline");
    addWarnings(sentences, diff.after, "later run");
    if (!diff.after.selection.unticked.empty())
        sentences.emplace_back("The later run's unticked processes are left out; the baseline is whole.");
    const Comparison compared = diff.stages();
    if (stagesJudged(diff, compared, verdict::incomplete).empty() && !diff.lacksFigures())
        sentences.push_back(totals(diff, compared));
    const std::vector<std::pair<std::string_view, std::string_view>> openings = {
        {verdict::faster, "Faster"},
        {verdict::slower, "Slower"},
        {verdict::recounted, "Other counts, with no sure change in time"},
        {verdict::unconfirmed, "Unconfirmed, as the change could be noise"},
        {verdict::incomplete, "Not comparable, as figures are missing"},
        {verdict::same, "The same"},
        {verdict::added, "New stages"},
        {verdict::gone, "Stages that are gone"}};
    for (const auto& [verdict, opening] : openings) {
        if (const auto entries = stagesJudged(diff, compared, verdict); !entries.empty()) {
            sentences.push_back(fmt::format("{}: {}.", opening, listed(entries)));
        }
    }
    const auto isRepeated = [](const StageEntry& recording) { return !recording.repeats.empty(); };
    const auto& recordings = diff.after.run->recordings;
    if (!recordings.empty() && std::ranges::none_of(recordings, isRepeated) &&
        !stagesJudged(diff, compared, verdict::unconfirmed).empty())
        sentences.emplace_back("To tell a change from noise, record both runs with five repeats.");
    std::vector<std::string> repeatedOnOneSide;
    for (const std::string& stage : notedStages(*diff.after.run, diff.after.selection)) {
        const auto hasRepeats = [&](const Scope& scope) { return repeatsOf(*scope.run, stage).size() > 1; };
        if (hasRepeats(diff.before) != hasRepeats(diff.after) &&
            std::ranges::count(diff.before.run->stages, stage) > 0)
            repeatedOnOneSide.emplace_back(stageLabel(stage));
    }
    if (!repeatedOnOneSide.empty())
        sentences.push_back("Judged by one recording on each side, as only one run has repeats: " +
                            listed(repeatedOnOneSide) + ".");
}

Table DiffOverview::stagesInBrief() const {
    if (!stages.findColumn("elapsed_seconds_change")) return subtable(stages, sortedRows(stages, {}));
    std::vector<std::string> names = {"stage", "verdict", "elapsed_seconds_before", "elapsed_seconds_after",
                                      "elapsed_seconds_percent"};
    // A recording has better figures than these.
    const std::set<std::string> outdone = {"seconds_percent", "daf_seconds_percent", "tables_percent"};
    for (const Column& column : stages.columns()) {
        if (stages.findColumn("cpu_seconds_percent") && outdone.contains(column.name)) continue;
        if (column.unit == Unit::Percent && !column.detail && std::ranges::count(names, column.name) == 0)
            names.push_back(column.name);
    }
    return withColumns(stages, names);
}

Document diffReport(const RunDiff& diff, const DiffOverview& overview, std::optional<std::size_t> top,
                    const std::vector<std::string>& limitsExceeded) {
    Document document{.title = "Profile changes"};
    if (const auto& stage = diff.after.selection.stage)
        document.addParagraph(fmt::format("Stage {} only.", stageLabel(*stage)));
    Document::List summary;
    for (const std::string& sentence : overview.sentences) summary.items.push_back({{sentence}});
    const OutputDiff& outputs = overview.outputs;
    auto place = summary.items.begin() + (outputs.sentence.empty() ? 0 : 2);
    for (const std::string& sentence : limitsExceeded)
        place = std::next(
            summary.items.insert(place, {{"Over a limit.", Span::Style::Strong}, {" " + sentence}}));
    document.blocks.emplace_back(std::move(summary));
    if (outputs.verdict.kind == Verdict::Kind::Differs) {
        document.addHeading(3, "Outputs");
        addTopRows(document, withColumns(outputs.table, {"stage", "file", "verdict", "detail"}),
                   top.value_or(usualTop));
    }
    for (const View* view : diffableViews(*diff.before.run, *diff.after.run)) {
        if (view->isTree || !view->isInDiffReport) continue;
        document.addHeading(3, view->title);
        if (view->name != "stages") {
            addTopRows(document, inBrief(diff.table(view->name)), top.value_or(usualTop));
            continue;
        }
        addTopRows(document, overview.stagesInBrief(), overview.stages.rowCount());
        if (const auto chart = overview.elapsedChart()) {
            document.addHeading(3, "Elapsed time");
            document.blocks.emplace_back(*chart);
        }
    }
    return document;
}

}  // namespace stagescope
