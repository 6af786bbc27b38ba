#include "model/compare/stages.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/base/text.h"
#include "model/run/columns.h"
#include "model/table/units.h"

namespace stagescope {
namespace {

/// The view with no rows, for its columns.
Table shapeOf(const View& view, const RunPtr& run) {
    return view.build({.run = run});
}

bool isMetric(const Column& column) {
    return !column.key && !column.isText() && column.unit != Unit::Band && column.unit != Unit::Id;
}

Column chosenMetric(const View& view, const RunPtr& run, const StageComparison& comparison) {
    const std::string name = comparison.metric.empty() ? leadingMetricOf(view, run) : comparison.metric;
    if (view.leading.empty()) {
        throw UsageError(
            fmt::format("The rows of '{}' each belong to one stage; use 'show {}'.", view.name, view.name));
    }
    if (name.empty()) throw Failure(fmt::format("The run has no {}", view.needs->noun));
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
        std::map<std::string, Scope> waiting;
        for (const Scope& one : scopes) waiting.emplace(*one.selection.stage, one);
        std::vector<Scope> chosen;
        for (const std::string& stage : comparison.stages) {
            if (auto found = waiting.extract(stage)) chosen.push_back(std::move(found.mapped()));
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
             .title = metric.sampled ? "≈ " + label : label,
             .unit = unit,
             .meaning = fmt::format("{} in stage {}{}. A dash means that the row is absent from it.",
                                    metric.title, label, asShare ? ", as a part of its total" : ""),
             .bar = true,
             .sampled = metric.sampled,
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

/// Only the stages that have the row take room, so many stages with rows of their own cost no more than they
/// hold.
struct ComparedRow {
    const Table* source = nullptr;  // of the first stage that has it
    RowIndex row = 0;
    std::vector<std::pair<std::size_t, Cell>> figures;  // with the places of their stages
    double weight = 0;

    [[nodiscard]] Cell ofStage(std::size_t stage) const {
        const auto found = std::ranges::find(figures, stage, &std::pair<std::size_t, Cell>::first);
        return found == figures.end() ? Cell() : found->second;
    }
};

std::vector<ComparedRow> rowsOf(const std::vector<StageFigures>& stages) {
    std::vector<ComparedRow> rows;
    TextMap<std::size_t> places;
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        const Table& source = stages[stage].rows;
        for (RowIndex row = 0; row < source.rowCount(); ++row) {
            const auto [place, isNew] = places.try_emplace(source.key(row), rows.size());
            if (isNew) rows.push_back({&source, row});
            ComparedRow& compared = rows[place->second];
            compared.weight += numberOf(compared.figures.emplace_back(stage, stages[stage].at(row)).second);
        }
    }
    return rows;
}

}  // namespace

std::vector<Column> metricsOf(const View& view, const RunPtr& run) {
    std::vector<Column> columns = shapeOf(view, run).columns();
    std::erase_if(columns, std::not_fn(isMetric));
    return columns;
}

std::string leadingMetricOf(const View& view, const RunPtr& run) {
    if (view.leading.empty()) return {};
    const Table shape = shapeOf(view, run);
    const auto found = std::ranges::find_if(
        view.leading, [&](const std::string& name) { return shape.findColumn(name).has_value(); });
    return found == view.leading.end() ? "" : *found;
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

    std::vector<ComparedRow> rows = rowsOf(stages);
    if (shape.defaultSort.column) {
        // In a tree, a row must come after its parent.
        std::ranges::stable_sort(rows, {}, [](const ComparedRow& one) {
            return std::pair(one.source->depth(one.row), -one.weight);
        });
    }

    Table table = Table::sparse(std::move(columns), keyCount);
    table.linkView = shape.linkView;
    table.whyEmpty = stages.empty() ? "No process of these stages is ticked." : shape.whyEmpty;
    TextMap<RowIndex> parents;
    std::vector<Cell> keys(keyCount);
    for (const ComparedRow& compared : rows) {
        const Table& source = *compared.source;
        for (std::size_t i = 0; i < keyCount; ++i) keys[i] = source.at(compared.row, i);
        const auto parent = source.parent(compared.row);
        const RowIndex row =
            table.addRow(source.key(compared.row), keys,
                         parent ? std::optional(parents.at(source.key(*parent))) : std::nullopt);
        if (view.isTree) parents[source.key(compared.row)] = row;
        for (const auto& [stage, figure] : compared.figures) table.addCell(keyCount + stage, figure);
        if (stages.size() != 2) continue;
        const Cell first = compared.ofStage(0);
        const Cell second = compared.ofStage(1);
        // For a figure that adds up, an absent row contributed nothing; a mean has no such stand-in.
        if (metric.additive || (!isAbsent(first) && !isAbsent(second)))
            table.addCell(keyCount + 2, difference(first, second));
        if (!isAbsent(second)) table.addCell(keyCount + 3, quotient(numberOf(second), numberOf(first)));
    }
    return table;
}

bool hasTooManyStagesToPlot(const Table& comparison) {
    const auto isOfStage = [](const Column& column) { return column.stage.has_value(); };
    return std::cmp_greater(std::ranges::count_if(comparison.columns(), isOfStage),
                            columns::mostStagesInChart);
}

Table comparisonChart(const Table& comparison, const RowOrder& rows, std::optional<RowIndex> current) {
    constexpr std::size_t mostRows = 8;
    constexpr std::size_t mostStagesRanked = 12;
    std::vector<std::string> names;
    std::vector<std::size_t> stages;
    for (std::size_t place = 0; place < comparison.columns().size(); ++place) {
        const Column& column = comparison.columns()[place];
        if ((column.key && !column.detail) || column.stage) names.push_back(column.name);
        if (column.stage) stages.push_back(place);
    }
    if (!hasTooManyStagesToPlot(comparison) || !current) {
        Table chart = withColumns(
            subtable(comparison, {rows.begin(), rows.begin() + std::min(rows.size(), mostRows)}), names);
        chart.whyEmpty = "The table has no rows.";
        return chart;
    }
    Table chart(
        {columns::stage,
         {"figure", "Figure", comparison.columns()[stages.front()].unit, "That of the selected row."}});
    for (const std::size_t place : stages) {
        const std::string& stage = *comparison.columns()[place].stage;
        if (const Cell& cell = comparison.at(*current, place); !isAbsent(cell))
            chart.addRow(stage, {stage, cell});
    }
    chart.sortByDefault("figure");
    return topRows(chart, mostStagesRanked);
}

}  // namespace stagescope
