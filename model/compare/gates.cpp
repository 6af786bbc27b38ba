#include "model/compare/gates.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>
#include <ranges>

#include "model/base/text.h"
#include "model/daffodil/spelling.h"
#include "model/run/completeness.h"
#include "model/table/arrange.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

struct Gated {
    double floor = 0;               // growth up to this is ignored, however large a percentage it is
    std::string_view view, figure;  // where to look for the rows that grew
};

const std::map<std::string, Gated, std::less<>> gated = {{"calls", {20, "sites", "calls"}},
                                                         {"tables", {10, "tables", "tables"}},
                                                         {"seconds", {0.25, "sites", "seconds"}},
                                                         {"daf_seconds", {0.25, "sites", "seconds"}},
                                                         {"io_calls", {20, "io-calls", "calls"}},
                                                         {"bytes", {1 << 20, "io-files", "bytes"}},
                                                         {"io_seconds", {0.25, "io-files", "seconds"}}};

/// With equal counts, a stage's time has been seen to grow by 17 % between two runs of the same code.
constexpr double noisePercent = 25;

void refuseIncomplete(const Scope& scope) {
    const std::vector<Problem> gaps = gapsOf(*scope.run, scope.selection.stage);
    if (gaps.empty()) return;
    std::string cause = "is incomplete, so the limits cannot be checked: " + describeGaps(gaps);
    cause.pop_back();
    const bool othersMayBeWhole = gaps.front().stage && !scope.selection.stage;
    throw Failure(
        Problem{.file = scope.run->paths.front(),
                .cause = cause,
                .action = othersMayBeWhole ? "Other stages can be checked one by one with --stage" : ""});
}

void refuseLostStages(const RunDiff& diff, const Table& stages, const std::vector<std::string>& mayBeGone) {
    for (RowIndex row = 0; row < stages.rowCount(); ++row) {
        const std::string_view stage = textOf(stages.at(row, "stage"));
        const std::string_view judged = textOf(stages.at(row, "verdict"));
        if (judged == verdict::incomplete) {
            throw Failure(
                fmt::format("The limits cannot be checked, as stage {} has a profile in only one of the runs",
                            stageLabel(stage)));
        }
        const auto namesIt = [&](const std::string& name) {
            return daffodil::asStoredName(name) == stage || name == stageLabel(stage);
        };
        if (judged != verdict::gone || std::ranges::any_of(mayBeGone, namesIt)) continue;
        throw Failure(
            diff.after.run->paths.front(),
            fmt::format(
                "stage {0} of the baseline is gone, so the limits cannot be checked; if it was removed "
                "on purpose, give --allow-gone {0}",
                stageLabel(stage)));
    }
}

/// A stage may lack a figure on both sides, if it is of a kind that was not recorded for it.
void refuseUnknown(const Table& stages, RowIndex row, const std::string& name) {
    const auto has = [&](const std::string& figure, const char* side) {
        return !isAbsent(stages.at(row, figure + side));
    };
    const std::string kind = gated.at(name).view.starts_with("io-") ? "io_seconds" : name;
    const auto wasRecorded = [&](const char* side) { return has(kind, side); };
    for (const char* side : {"_before", "_after"}) {
        if (!has("seconds", side) || has(name, side) || (!wasRecorded("_before") && !wasRecorded("_after")))
            continue;
        throw Failure(
            fmt::format("The limit on '{}' cannot be checked, as a run has no such figure for stage {}", name,
                        stageLabel(textOf(stages.at(row, "stage")))));
    }
}

/// A sentence on the rows behind a stage's growth; empty if none grew.
std::string rowsThatGrew(const RunDiff& diff, const std::string& stage, const Gated& where) {
    const Table table = RunDiff{Scope::of(diff.before.run, {stage}), Scope::of(diff.after.run, {stage}),
                                diff.sourcesBefore, diff.sourcesAfter}
                            .table(where.view);
    const std::size_t change = table.column(std::string(where.figure) + "_change");
    std::vector<std::string> entries;
    for (const RowIndex row : sortedRows(table, {change, true})) {
        if (numberOf(table.at(row, change)) <= 0 || entries.size() == 3) break;
        const auto names = keyNames(table.key(row));
        entries.push_back(fmt::format("{} ({})", fmt::join(names, " "),
                                      formatCell(table.at(row, change), table.columns()[change])));
    }
    return entries.empty() ? "" : " Grew most: " + joined(entries, ", ") + ".";
}

}  // namespace

std::vector<std::string> Gate::columns() {
    const auto names = std::views::keys(gated);
    return {names.begin(), names.end()};
}

Gate Gate::parse(std::string_view text) {
    if (text.ends_with('%')) text.remove_suffix(1);
    const auto pieces = split(text, '=');
    Gate gate{std::string(pieces.front())};
    const auto [end, error] = std::from_chars(pieces.back().begin(), pieces.back().end(), gate.percent);
    if (pieces.size() == 2 && gated.contains(gate.column) && error == std::errc() && end == text.end() &&
        std::isfinite(gate.percent) && gate.percent >= 0) {
        return gate;
    }
    throw UsageError("--fail-over takes COLUMN=PERCENT, as in calls=10, for the columns " +
                     joined(columns(), ", ") + ".");
}

std::vector<std::string> limitsPassed(const RunDiff& diff, const std::vector<Gate>& gates,
                                      const std::vector<std::string>& mayBeGone) {
    if (gates.empty()) return {};
    refuseIncomplete(diff.before);
    refuseIncomplete(diff.after);
    const Table stages = diff.table("stages");
    refuseLostStages(diff, stages, mayBeGone);
    std::vector<std::string> sentences;
    for (const Gate& gate : gates) {
        // Runs with no Daf calls at all are traces, whose calls are their I/O calls.
        const std::string name =
            gate.column == "calls" && !stages.findColumn("calls_before") ? "io_calls" : gate.column;
        const auto beforeColumn = stages.findColumn(name + "_before");
        bool inBefore = false;
        bool inAfter = false;
        for (RowIndex row = 0; beforeColumn && row < stages.rowCount(); ++row) {
            refuseUnknown(stages, row, name);
            const Column& column = stages.columns()[*beforeColumn];
            const Cell& before = stages.at(row, *beforeColumn);
            const Cell& after = stages.at(row, name + "_after");
            inBefore = inBefore || !isAbsent(before);
            inAfter = inAfter || !isAbsent(after);
            const bool noisy =
                column.unit == Unit::Seconds && textOf(stages.at(row, "verdict")) == verdict::unconfirmed;
            const double growth = numberOf(after) - numberOf(before);
            if (growth <= gated.at(name).floor ||
                100 * growth <= std::max(gate.percent, noisy ? noisePercent : 0) * numberOf(before))
                continue;
            const std::string stage(textOf(stages.at(row, "stage")));
            const Cell& percent = stages.at(row, name + "_percent");
            sentences.push_back(fmt::format(
                "Stage {}: {} grew from {} to {}{}, past the limit of {}%.{}", stageLabel(stage), gate.column,
                isAbsent(before) ? "nothing" : formatCell(before, column), formatCell(after, column),
                isAbsent(percent) ? ""
                                  : " (" + formatCell(percent, {.unit = Unit::Percent, .change = true}) + ")",
                gate.percent, rowsThatGrew(diff, stage, gated.at(name))));
        }
        if (!inBefore || !inAfter)
            throw Failure(
                fmt::format("The limit on '{}' cannot be checked, as a run has no such figure", gate.column));
    }
    return sentences;
}

}  // namespace stagescope
