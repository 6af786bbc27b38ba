#include "model/compare/stages.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/text.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

/// The view with no rows, for its columns.
Table shapeOf(const View& view, const RunPtr& run) {
    return view.build({.run = run, .profile = daffodil::Profile::of({}, run->names, {})});
}

bool isMetric(const Column& column) {
    return !column.key && !column.isText() && column.unit != Unit::Band && column.unit != Unit::Id;
}

Column chosenMetric(const View& view, const RunPtr& run, const StageComparison& comparison) {
    const std::string_view name = comparison.metric.empty() ? view.metric : comparison.metric;
    if (name.empty()) {
        throw UsageError(
            fmt::format("The rows of '{}' each belong to one stage; use 'show {}'.", view.name, view.name));
    }
    std::vector<std::string> names;
    for (const Column& column : metricsOf(view, run)) {
        names.push_back(column.name);
        if (column.name != name) continue;
        if (comparison.asShare && !column.additive) {
            throw UsageError(fmt::format("'{}' does not add up, so it has no share of a stage.", name));
        }
        return column;
    }
    throw UsageError(
        fmt::format("'{}' has no metric {}; it has {}.", view.name, excerpt(name), listed(names, 40)));
}

/// One stage's figure for each of its rows.
struct StageFigures {
    std::string stage;
    Table rows;
    std::size_t metric = 0;
    std::optional<double> total;  // set when shares are wanted

    [[nodiscard]] Cell at(RowIndex row) const {
        const Cell& cell = rows.at(row, metric);
        return total && !isAbsent(cell) ? quotient(numberOf(cell), *total) : cell;
    }
};

std::vector<StageFigures> figuresOf(const Scope& scope, const StageComparison& comparison,
                                    const Column& metric) {
    std::vector<Scope> scopes = scope.allStages().eachStage();
    if (!comparison.stages.empty()) {
        std::vector<Scope> chosen;
        for (const std::string& stage : comparison.stages) {
            const auto isIt = [&](const Scope& one) { return one.selection.stage == stage; };
            if (std::none_of(chosen.begin(), chosen.end(), isIt)) {
                std::copy_if(scopes.begin(), scopes.end(), std::back_inserter(chosen), isIt);
            }
        }
        scopes = std::move(chosen);
    }
    std::vector<StageFigures> stages;
    for (const Scope& one : scopes) {
        StageFigures figures{*one.selection.stage, findView(comparison.view).build(one)};
        figures.metric = figures.rows.column(metric.name);
        if (comparison.asShare) {
            figures.total = 0;
            for (RowIndex row = 0; row < figures.rows.rowCount(); ++row) {
                *figures.total += numberOf(figures.rows.at(row, figures.metric));
            }
        }
        stages.push_back(std::move(figures));
    }
    return stages;
}

void addStageColumns(std::vector<Column>& columns, const std::vector<StageFigures>& stages,
                     const Column& metric, bool asShare) {
    const Unit unit = asShare ? Unit::Share : metric.unit;
    KeySet taken = {"difference", "ratio"};
    for (const Column& column : columns) taken.insert(column.name);
    for (const StageFigures& figures : stages) {
        const std::string label(stageLabel(figures.stage));
        std::string name = label;
        while (!taken.insert(name).second) name.insert(0, "stage:");
        columns.push_back(
            {.name = name,
             .title = label,
             .unit = unit,
             .meaning = fmt::format("{} in stage {}{}. A dash means that the row is absent from it.",
                                    metric.title, label, asShare ? ", as a part of its total" : ""),
             .bar = true,
             .stage = figures.stage});
    }
    if (stages.size() != 2) return;
    const auto first = stageLabel(stages[0].stage);
    const auto second = stageLabel(stages[1].stage);
    columns.push_back({.name = "difference",
                       .title = "Difference",
                       .unit = unit,
                       .meaning = fmt::format("{} minus {}.", second, first),
                       .bar = true,
                       .change = true});
    columns.push_back({"ratio", "Ratio", Unit::Ratio, fmt::format("{} divided by {}.", second, first)});
}

struct ComparedRow {
    std::string_view key;
    std::vector<Cell> cells;
    double weight = 0;
};

}  // namespace

std::vector<Column> metricsOf(const View& view, const RunPtr& run) {
    std::vector<Column> columns = shapeOf(view, run).columns();
    std::erase_if(columns, std::not_fn(isMetric));
    return columns;
}

Table compareStages(const Scope& scope, const StageComparison& comparison) {
    const View& view = findView(comparison.view);
    const Column metric = chosenMetric(view, scope.run, comparison);
    const std::vector<StageFigures> stages = figuresOf(scope, comparison, metric);

    const Table shape = shapeOf(view, scope.run);
    std::vector<Column> columns = shape.columns();
    std::erase_if(columns, [](const Column& column) { return !column.key; });  // key columns come first
    const std::size_t keyCount = columns.size();
    addStageColumns(columns, stages, metric, comparison.asShare);

    std::vector<ComparedRow> rows;
    tsl::robin_map<std::string_view, std::size_t> places;
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        const Table& source = stages[stage].rows;
        for (RowIndex row = 0; row < source.rowCount(); ++row) {
            const auto [place, isNew] = places.try_emplace(source.key(row), rows.size());
            if (isNew) rows.push_back({source.key(row), std::vector<Cell>(columns.size())});
            ComparedRow& compared = rows[place->second];
            for (std::size_t i = 0; i < keyCount; ++i) compared.cells[i] = source.at(row, i);
            compared.weight += numberOf(compared.cells[keyCount + stage] = stages[stage].at(row));
        }
    }
    if (shape.defaultSort.column) {
        std::stable_sort(rows.begin(), rows.end(),
                         [](const auto& a, const auto& b) { return a.weight > b.weight; });
    }

    Table table(std::move(columns));
    table.linkView = shape.linkView;
    table.whyEmpty = stages.empty() ? "No process of these stages is ticked." : shape.whyEmpty;
    for (auto& [key, cells, weight] : rows) {
        if (stages.size() == 2) {
            const Cell& first = cells[keyCount];
            const Cell& second = cells[keyCount + 1];
            // For a figure that adds up, an absent row contributed nothing; a mean has no such stand-in.
            if (metric.additive || (!isAbsent(first) && !isAbsent(second)))
                cells[keyCount + 2] = difference(first, second);
            cells[keyCount + 3] = isAbsent(second) ? Cell() : quotient(numberOf(second), numberOf(first));
        }
        table.addRow(key, cells);
    }
    return table;
}

}  // namespace stagescope
