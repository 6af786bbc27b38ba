#include "model/compare/gates.h"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "model/base/text.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

/// Growth up to these is ignored, however large a percentage it is.
const std::map<std::string, double, std::less<>> floors = {
    {"calls", 20},    {"tables", 10},     {"seconds", 0.25},   {"daf_seconds", 0.25},
    {"io_calls", 20}, {"bytes", 1 << 20}, {"io_seconds", 0.25}};

/// With equal counts, a stage's time has been seen to grow by 17 % between two runs of the same code.
constexpr double noisePercent = 25;

void refuseIncomplete(const Run& run) {
    for (const auto& [stage, caveat] : run.caveats) {
        if (caveat == daffodil::Caveat::UpperBound) continue;
        throw Failure(run.paths.front(),
                      fmt::format("stage {} is marked {}, so the limits cannot be checked",
                                  stageLabel(run.names[stage]), daffodil::statusOf({{stage, caveat}})));
    }
}

}  // namespace

Gate Gate::parse(std::string_view text) {
    if (text.ends_with('%')) text.remove_suffix(1);
    const auto pieces = split(text, '=');
    Gate gate{std::string(pieces.front())};
    const auto [end, error] = std::from_chars(pieces.back().begin(), pieces.back().end(), gate.percent);
    if (pieces.size() == 2 && floors.contains(gate.column) && error == std::errc() && end == text.end() &&
        std::isfinite(gate.percent) && gate.percent >= 0) {
        return gate;
    }
    std::vector<std::string> names;
    names.reserve(floors.size());
    for (const auto& [name, floor] : floors) names.push_back(name);
    throw UsageError("--fail-over takes COLUMN=PERCENT, as in calls=10, for the columns " + listed(names) +
                     ".");
}

std::vector<std::string> limitsPassed(const RunDiff& diff, const std::vector<Gate>& gates) {
    if (gates.empty()) return {};
    refuseIncomplete(*diff.before.run);
    refuseIncomplete(*diff.after.run);
    const Table stages = diff.table("stages");
    std::vector<std::string> sentences;
    for (const Gate& gate : gates) {
        // Runs with no Daf calls at all are traces, whose calls are their I/O calls.
        const std::string name =
            gate.column == "calls" && !stages.findColumn("calls_before") ? "io_calls" : gate.column;
        const auto beforeColumn = stages.findColumn(name + "_before");
        bool inBefore = false;
        bool inAfter = false;
        for (RowIndex row = 0; beforeColumn && row < stages.rowCount(); ++row) {
            const Column& column = stages.columns()[*beforeColumn];
            const Cell& before = stages.at(row, *beforeColumn);
            const Cell& after = stages.at(row, name + "_after");
            inBefore = inBefore || !isAbsent(before);
            inAfter = inAfter || !isAbsent(after);
            const bool noisy =
                column.unit == Unit::Seconds && textOf(stages.at(row, "verdict")) == verdict::unconfirmed;
            const double growth = numberOf(after) - numberOf(before);
            if (growth <= floors.at(name) ||
                100 * growth <= std::max(gate.percent, noisy ? noisePercent : 0) * numberOf(before))
                continue;
            sentences.push_back(fmt::format(
                "Stage {}: {} grew from {} to {} ({}), past the limit of {}%.",
                stageLabel(textOf(stages.at(row, "stage"))), gate.column,
                isAbsent(before) ? "nothing" : formatCell(before, column), formatCell(after, column),
                formatCell(stages.at(row, name + "_percent"), {.unit = Unit::Percent, .change = true}),
                gate.percent));
        }
        if (!inBefore || !inAfter)
            throw Failure(
                fmt::format("The limit on '{}' cannot be checked, as a run has no such figure", gate.column));
    }
    return sentences;
}

}  // namespace stagescope
