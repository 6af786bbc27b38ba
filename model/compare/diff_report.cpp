#include "model/compare/diff_report.h"

#include <fmt/core.h>

#include <cmath>

#include "model/base/text.h"
#include "model/run/completeness.h"
#include "model/run/elapsed.h"
#include "model/table/markdown.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

std::string change(double before, double after) {
    const Column percent{.unit = Unit::Percent, .change = true};
    return fmt::format("{} to {} ({})", formatSeconds(before), formatSeconds(after),
                       formatCell(quotient(100 * (after - before), before), percent));
}

/// " Title: before to after."; nothing if a stage has the figure on one side only, or no stage has it.
std::string totalOf(const Table& stages, const std::string& column, std::string_view title) {
    if (!stages.findColumn(column + "_before")) return {};
    double before = 0;
    double after = 0;
    for (RowIndex row = 0; row < stages.rowCount(); ++row) {
        const Cell& was = stages.at(row, column + "_before");
        const Cell& is = stages.at(row, column + "_after");
        if (isAbsent(stages.at(row, column + "_change")) && isAbsent(was) != isAbsent(is)) return {};
        before += numberOf(was);
        after += numberOf(is);
    }
    return fmt::format(" {}: {}.", title, change(before, after));
}

std::string totals(const RunDiff& diff, const Table& stages) {
    const auto before = Elapsed::of(diff.before).total;
    const auto after = Elapsed::of(diff.after).total;
    const bool hasWorkers =
        std::max(diff.before.processCount(), diff.after.processCount()) > stages.rowCount();
    std::string text = before && after ? "Elapsed: " + change(*before, *after) + "." : "";
    if (hasWorkers || text.empty()) text += totalOf(stages, "seconds", "Process time");
    text += totalOf(stages, "daf_seconds", "Time in Daf") + totalOf(stages, "io_seconds", "Time in I/O");
    return std::string(trimmed(text));
}

std::vector<std::string> stagesJudged(const Table& stages, std::string_view verdict) {
    std::vector<std::string> entries;
    for (RowIndex row = 0; row < stages.rowCount(); ++row) {
        if (textOf(stages.at(row, "verdict")) != verdict) continue;
        const Column percent{.unit = Unit::Percent, .change = true};
        const bool inBoth =
            verdict != verdict::added && verdict != verdict::gone && verdict != verdict::incomplete;
        const bool inDaf = (verdict == verdict::faster || verdict == verdict::slower) &&
                           std::abs(numberOf(stages.at(row, "seconds_change"))) < slightSeconds &&
                           stages.findColumn("daf_seconds_percent") &&
                           !isAbsent(stages.at(row, "daf_seconds_percent"));
        const std::string figure =
            formatCell(stages.at(row, inDaf ? "daf_seconds_percent" : "seconds_percent"), percent) +
            (inDaf ? " in Daf" : "");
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

}  // namespace

std::vector<std::string> diffSummary(const RunDiff& diff) {
    const Table stages = diff.table("stages");
    std::vector<std::string> sentences;
    addWarnings(sentences, diff.before, "baseline");
    addWarnings(sentences, diff.after, "later run");
    if (!diff.after.selection.unticked.empty())
        sentences.emplace_back("The later run's unticked processes are left out; the baseline is whole.");
    if (stagesJudged(stages, verdict::incomplete).empty() && !diff.lacksFigures())
        sentences.push_back(totals(diff, stages));
    const std::vector<std::pair<std::string_view, std::string_view>> openings = {
        {verdict::faster, "Faster"},
        {verdict::slower, "Slower"},
        {verdict::recounted, "Other counts in about the same time"},
        {verdict::unconfirmed, "Unconfirmed, as times vary from run to run and the counts hardly differ"},
        {verdict::incomplete, "Not comparable, as figures are missing"},
        {verdict::same, "The same"},
        {verdict::added, "New stages"},
        {verdict::gone, "Stages that are gone"}};
    for (const auto& [verdict, opening] : openings) {
        if (const auto entries = stagesJudged(stages, verdict); !entries.empty()) {
            sentences.push_back(fmt::format("{}: {}.", opening, listed(entries)));
        }
    }
    return sentences;
}

std::string diffReport(const RunDiff& diff, Format format, std::optional<std::size_t> top,
                       const std::vector<std::string>& limitsPassed) {
    const bool isMarkdown = format == Format::Markdown;
    const auto prose = [&](const std::string& words) {
        return isMarkdown ? markdown::literalWords(words) : printable(words);
    };
    std::string text = isMarkdown ? "## Profile changes\n\n" : "";
    if (const auto& stage = diff.after.selection.stage)
        text += prose(fmt::format("Stage {} only.", stageLabel(*stage))) + "\n\n";
    for (const std::string& sentence : limitsPassed)
        text += (isMarkdown ? "- **Over a limit.** " : "Over a limit. ") + prose(sentence) + "\n";
    for (const std::string& sentence : diffSummary(diff))
        text += (isMarkdown ? "- " : "") + prose(sentence) + "\n";
    for (const View* view : diffableViews(*diff.before.run, *diff.after.run)) {
        const Table table = diff.table(view->name);
        const std::size_t shown = view->name == "stages" ? table.rowCount() : top.value_or(15);
        text += fmt::format(fmt::runtime(isMarkdown ? "\n### {}\n\n{}" : "\n{}\n{}"), view->title,
                            exportTable(topRows(table, shown), format));
        if (table.rowCount() > shown)
            text += fmt::format("\n{} with smaller changes not shown.\n",
                                counted(table.rowCount() - shown, "row"));
    }
    return text;
}

}  // namespace stagescope
