#include "model/compare/diff_report.h"

#include <fmt/core.h>

#include <cmath>

#include "model/base/text.h"
#include "model/table/markdown.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

std::string change(double before, double after) {
    const Column percent{.unit = Unit::Percent, .change = true};
    return fmt::format("{} to {} ({})", formatSeconds(before), formatSeconds(after),
                       formatCell(quotient(100 * (after - before), before), percent));
}

std::string totalOf(const Table& stages, const std::string& column) {
    double before = 0;
    double after = 0;
    for (RowIndex row = 0; row < stages.rowCount(); ++row) {
        before += numberOf(stages.at(row, column + "_before"));
        after += numberOf(stages.at(row, column + "_after"));
    }
    return change(before, after);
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

void addWarnings(std::vector<std::string>& sentences, const Run& run, std::string_view which) {
    for (const Problem& problem : run.problems) {
        if (problem.severity != Severity::Warning || !problem.file.empty()) continue;
        sentences.push_back(fmt::format("In the {}: {}.", which, problem.cause));
    }
    std::set<Path> flawed;
    for (const Problem& problem : run.problems) {
        if (problem.severity == Severity::Warning && !problem.file.empty()) flawed.insert(problem.file);
    }
    if (!flawed.empty())
        sentences.push_back(
            fmt::format("The {} has warnings about {}.", which, counted(flawed.size(), "file")));
    if (const auto damaged = run.problemCount(Severity::Damaged)) {
        sentences.push_back(
            fmt::format("The {} lacks the figures of {}.", which, counted(damaged, "damaged file")));
    }
}

}  // namespace

std::vector<std::string> diffSummary(const RunDiff& diff) {
    const Table stages = diff.table("stages");
    const bool hasWorkers =
        std::max(diff.before.processCount(), diff.after.processCount()) > stages.rowCount();
    std::string totals = fmt::format("Wall time{}: {}.", hasWorkers ? ", added over processes" : "",
                                     totalOf(stages, "seconds"));
    for (const auto& [column, title] : {std::pair("daf_seconds", "Daf"), std::pair("io_seconds", "I/O")}) {
        const auto has = std::string_view(title) == "Daf" ? hasProfiles : hasTraces;
        if (has(*diff.before.run) && has(*diff.after.run) &&
            stages.findColumn(std::string(column) + "_before"))
            totals += fmt::format(" Time in {}: {}.", title, totalOf(stages, column));
    }
    std::vector<std::string> sentences;
    addWarnings(sentences, *diff.before.run, "baseline");
    addWarnings(sentences, *diff.after.run, "later run");
    if (!diff.after.selection.unticked.empty())
        sentences.emplace_back("The later run's unticked processes are left out; the baseline is whole.");
    if (!diff.lacksFigures()) sentences.push_back(totals);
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
