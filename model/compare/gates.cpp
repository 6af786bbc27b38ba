#include "model/compare/gates.h"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "model/base/text.h"
#include "model/compare/repeated_stages.h"
#include "model/import/importers.h"
#include "model/run/completeness.h"
#include "model/run/spelling.h"
#include "model/table/arrange.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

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

void refuseLostStages(const RunDiff& diff, const Comparison& stages,
                      const std::vector<std::string>& mayBeGone) {
    for (const Comparison::Row& row : stages.rows) {
        const std::string& stage = row.key;
        const std::string_view judged = row.verdict;
        if (judged == verdict::incomplete) {
            throw Failure(fmt::format(
                "The limits cannot be checked, as stage {} was not measured in the same way in both runs",
                stageLabel(stage)));
        }
        const auto namesIt = [&](const std::string& name) {
            return asStoredName(name) == stage || name == stageLabel(stage);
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

Failure noSuchFigure(const Gate& gate, const std::string& where = {}) {
    return Failure(fmt::format("The limit on '{}' cannot be checked, as a run has no such figure{}",
                               gate.column, where));
}

/// The metric that a gate names. Throws Failure if neither run has it.
Metric metricOf(const RunDiff& diff, const Gate& gate) {
    const std::vector<Metric> metrics = diff.metrics();
    auto found = std::ranges::find(metrics, gate.column, &Metric::name);
    if (found == metrics.end()) found = std::ranges::find(metrics, gate.column, &Metric::otherName);
    if (found == metrics.end()) throw noSuchFigure(gate);
    return *found;
}

/// The stages in which the metric should be known, as one of the runs measured its topic there.
KeySet stagesThatNeed(const RunDiff& diff, const Metric& metric) {
    KeySet stages;
    for (const Scope* scope : {&diff.before, &diff.after}) {
        for (const auto& [stage, topics] : scope->topicsByStage()) {
            if (!metric.topic || topics.contains(metric.topic)) stages.emplace(stage);
        }
    }
    return stages;
}

bool varies(const Metric& metric) {
    return metric.column.unit == Unit::Seconds || metric.column.sampled || metric.column.varies;
}

/// Whether unchanged code could have grown from `before` to `after`.
bool mayBeNoise(const MeasuredChanges& repeats, const Metric& metric, const Evidence& evidence, double before,
                double after) {
    constexpr double noiseWithEqualCounts = 0.5;
    if (repeats.contains(metric.name())) return !repeats.at(metric.name()).isSure();
    if (metric.column.unit != Unit::Seconds && !metric.column.sampled) return false;
    if (evidence.repeats && metric.column.unit == Unit::Seconds) return evidence.verdict() != verdict::slower;
    if (metric.column.unit == Unit::Seconds && !evidence.isOwnDoing(after - before)) return true;
    return after <= before * (1 + (evidence.countsChanged() ? usualNoise : noiseWithEqualCounts));
}

/// A sentence on the rows behind a stage's growth. Those that grew by little, or by no more than noise, are
/// left out.
std::string rowsThatGrew(const RunDiff& diff, const std::string& stage, Metric metric, double growth) {
    if (metric.view.empty()) {
        // The process time has no rows of its own. Call stacks explain all of it, and other times a part.
        const std::vector<Metric>& parts = diff.after.run->metrics;
        auto part = std::ranges::find(parts, metrics::stackSeconds().name(), &Metric::name);
        if (part == parts.end() || !diff.before.run->has(topics::stacks))
            part = std::ranges::find(parts, Unit::Seconds, [](const Metric& one) { return one.column.unit; });
        if (part == parts.end()) return {};
        metric = *part;
    }
    const Comparison all = RunDiff{Scope::of(diff.before.run, {stage}), Scope::of(diff.after.run, {stage}),
                                   diff.sourcesBefore, diff.sourcesAfter}
                               .rowsOf(metric.view);
    // Where rows hold one another, as callers do, only their own figures tell them apart.
    std::string name(metric.viewColumn);
    if (all.placeOf("self_" + name)) name.insert(0, "self_");
    const std::optional<std::size_t> figure = all.placeOf(name);
    if (!figure) return {};
    const double leastShare = varies(metric) ? usualNoise : 0;
    const auto queued = name == "self_seconds" ? all.placeOf("self_queued_seconds") : std::nullopt;
    const auto growthOf = [](const FigureChange& change) {
        return change.isComparable ? change.growth() : 0;
    };
    std::vector<std::pair<double, std::string_view>> rows;
    for (const Comparison::Row& row : all.rows) {
        const double grown = growthOf(row.changes[*figure]) - (queued ? growthOf(row.changes[*queued]) : 0);
        if (grown >= growth / 10 && grown > leastShare * numberOf(row.changes[*figure].before))
            rows.emplace_back(grown, row.key);
    }
    std::ranges::stable_sort(rows, std::greater(), &std::pair<double, std::string_view>::first);
    const Column change{.unit = all.figures[*figure].unit, .change = true};
    std::vector<std::string> entries;
    for (const auto& [grown, key] : std::span(rows).first(std::min<std::size_t>(3, rows.size())))
        entries.push_back(fmt::format("{} ({})", fmt::join(keyNames(key), " "),
                                      formatCell(cellOf(grown, change.unit), change)));
    return entries.empty() ? "" : " Grew most: " + joined(entries, ", ") + ".";
}

bool isPastLimit(const Metric& metric, const Gate& gate, double before, double after, bool isRepeated) {
    // Repeats can show a change in a short stage, which one run cannot.
    const double floor = metric.noiseFloor / (isRepeated && metric.column.unit == Unit::Seconds ? 5 : 1);
    return after - before > floor && 100 * (after - before) > gate.percent * before;
}

std::string growthInWords(const Metric& metric, const Gate& gate, const Cell& before, const Cell& after) {
    const Cell percent = quotient(100 * (numberOf(after) - numberOf(before)), numberOf(before));
    return fmt::format(
        "{} grew from {} to {}{}, past the limit of {}%", gate.column,
        isAbsent(before) ? "nothing" : formatCell(before, metric.column), formatCell(after, metric.column),
        isAbsent(percent) ? "" : " (" + formatCell(percent, {.unit = Unit::Percent, .change = true}) + ")",
        gate.percent);
}

/// Work can move out of the stages, and they can stop running side by side.
void checkWholeCommands(const RunDiff& diff, const Metric& metric, const Gate& gate, GateResult& result) {
    const MeasuredChanges changes = changesOfAllStages(diff);
    const auto found = changes.find(metric.name());
    if (found == changes.end() || !found->second.isSure()) return;
    const MeasuredChange& change = found->second;
    if (isPastLimit(metric, gate, change.before, change.after, true))
        result.exceeded.push_back(
            "All stages together: " + growthInWords(metric, gate, change.before, change.after) + ".");
}

void check(const RunDiff& diff, const Comparison& stages, const Gate& gate, GateResult& result) {
    const std::size_t exceededEarlier = result.exceeded.size();
    const Metric metric = metricOf(diff, gate);
    const std::string& name = metric.name();
    const std::optional<std::size_t> figure = stages.placeOf(name);
    if (!figure) throw noSuchFigure(gate);
    const KeySet needed = stagesThatNeed(diff, metric);
    bool inBefore = false;
    bool inAfter = false;
    for (const auto& [stage, judged, changes, judgedBy, evidence] : stages.rows) {
        const Cell& before = changes[*figure].before;
        const Cell& after = changes[*figure].after;
        const bool isUnknown =
            (isAbsent(before) && judged != verdict::added) || (isAbsent(after) && judged != verdict::gone);
        if (isUnknown && needed.contains(stage))
            throw noSuchFigure(gate, fmt::format(" for stage {}", stageLabel(stage)));
        inBefore = inBefore || !isAbsent(before);
        inAfter = inAfter || !isAbsent(after);

        const double growth = numberOf(after) - numberOf(before);
        const MeasuredChanges repeats = changesOfStage(diff, stage);
        if (!isPastLimit(metric, gate, numberOf(before), numberOf(after), repeats.contains(name))) continue;
        const std::string sentence =
            fmt::format("Stage {}: {}", stageLabel(stage), growthInWords(metric, gate, before, after));
        if (evidence && mayBeNoise(repeats, metric, *evidence, numberOf(before), numberOf(after))) {
            result.doubtful.push_back(sentence +
                                      ", but that could be noise. More repeats, by --repeat, would tell.");
        } else {
            result.exceeded.push_back(sentence + "." + rowsThatGrew(diff, stage, metric, growth));
        }
    }
    if (!inBefore || !inAfter) throw noSuchFigure(gate);
    if (result.exceeded.size() == exceededEarlier) checkWholeCommands(diff, metric, gate, result);
}

}  // namespace

std::vector<std::string> Gate::columns() {
    std::vector<std::string> names;
    for (const Metric& metric : declaredMetrics()) names.push_back(metric.name());
    return names;
}

Gate Gate::parse(std::string_view text) {
    if (text.ends_with('%')) text.remove_suffix(1);
    const auto pieces = split(text, '=');
    Gate gate{std::string(pieces.front())};
    const auto [end, error] = std::from_chars(pieces.back().begin(), pieces.back().end(), gate.percent);
    if (pieces.size() == 2 && std::ranges::count(columns(), gate.column) > 0 && error == std::errc() &&
        end == text.end() && std::isfinite(gate.percent) && gate.percent >= 0) {
        return gate;
    }
    throw UsageError("--fail-over takes COLUMN=PERCENT, as in calls=10, for the columns " +
                     joined(columns(), ", ") + ".");
}

GateResult checkGates(const RunDiff& diff, const std::vector<Gate>& gates,
                      const std::vector<std::string>& mayBeGone) {
    if (gates.empty()) return {};
    refuseIncomplete(diff.before);
    refuseIncomplete(diff.after);
    const Comparison stages = diff.stages();
    refuseLostStages(diff, stages, mayBeGone);
    GateResult result;
    for (const Gate& gate : gates) check(diff, stages, gate, result);
    return result;
}

}  // namespace stagescope
