#include "model/queries/recordings/memory.h"

#include "model/queries/keyed_sums.h"
#include "model/queries/stacks/frame_groups.h"
#include "model/run/columns.h"
#include "model/run/recorded/figures.h"
#include "model/run/recorded/naming.h"
#include "model/run/tally/method_table.h"
#include "model/run/tally/table_calls.h"

namespace stagescope {
namespace {

using recording::RecordedProcess;

const Column functionColumn{"function", "Function", Unit::Text, "The function that the line is in."};
const Column stageColumn{"stage", "Stage", Unit::Stage, "The stage in which it had the most bytes."};

/// Rows are the same in every stage, so that stages can be compared. Each has the figures of the one where it
/// is largest, as the peaks of several stages do not add up.
template <std::size_t count>
class RowsOfStages {
public:
    using Figures = std::array<double, count>;  // the last is the bytes

    void add(const std::vector<std::string>& names, std::string_view function, const std::string& stage,
             const Figures& figures, const Method& how = {}) {
        Row& row = rows_[names];
        row.how = how;
        Figures& sums = row.byStage[stage];
        std::ranges::transform(sums, figures, sums.begin(), std::plus());
        row.function = function;
    }

    /// Where the rows have a way of making tables, that is their second name.
    [[nodiscard]] Table build(std::vector<Column> heading, bool isOfDaffodilAlone = true) const {
        tally::MethodTable built(std::move(heading), isOfDaffodilAlone);
        for (const auto& [names, row] : rows_) {
            const auto& [stage, figures] = *std::ranges::max_element(
                row.byStage, {}, [](const auto& entry) { return entry.second.back(); });
            std::vector<Cell> cells;
            std::string key;
            for (const std::string& name : names) {
                key = cells.empty() ? name : rowKey({key, name});
                cells.push_back(textOrNothing(name));
            }
            if (row.how.library) cells[1] = row.how.name;
            cells.insert(cells.end(), {textOrNothing(row.function), Cell(stage)});
            for (const double figure : figures) cells.push_back(cellOf(figure, Unit::Count));
            built.add(key, row.how.library, std::move(cells));
        }
        built.table.sortByDefault("bytes");
        return std::move(built.table);
    }

private:
    struct Row {
        std::map<std::string, Figures> byStage;
        std::string function;
        Method how;
    };

    std::map<std::vector<std::string>, Row> rows_;
};

Table memory(const Scope& scope) {
    RowsOfStages<3> rows;
    for (const RecordedProcess* process : recording::recordingsOf(scope).largestOfEachStage()) {
        for (const auto& [origin, tables, rowCount, bytes] : process->aliveAtPeak) {
            const Costs::Id path = process->origins[origin].path;
            rows.add(
                {siteOf(*process, path), process->origins[origin].how.label(), callersOf(*process, path)},
                functionAround(process->paths.frameOf(path).function), process->stage,
                {static_cast<double>(tables), static_cast<double>(rowCount), static_cast<double>(bytes)},
                process->origins[origin].how);
        }
    }
    Table table = rows.build(
        {keyColumn("site", "Created at", "The line that made the tables."),
         keyColumn("how", "How", "The call that made them."),
         keyColumn("callers", "Called from", "The lines of your own code that led there, innermost first."),
         asDetail(functionColumn), stageColumn,
         columns::sum("tables", "Tables", Unit::Count, "How many were alive at the stage's peak."),
         columns::sum("rows", "Rows", Unit::Count, "Their rows then."),
         asSampled(columns::sum("bytes", "Bytes (est.)", Unit::Bytes,
                                "An estimate. What several tables share counts for the oldest.", true))},
        tally::isOfDaffodilAlone(*scope.run));
    table.linkView = "memory";
    table.whyEmpty = "No table was alive at a stage's peak.";
    return table;
}

Table peak(const Scope& scope) {
    RowsOfStages<1> rows;
    for (const RecordedProcess* process : recording::recordingsOf(scope).largestOfEachStage()) {
        const Costs& costs = process->paths;
        const std::vector<Costs::Id> ownFrames = innermostOwnFrames(costs);
        for (const auto& [path, bytes] : process->raisedPeak) {
            const Costs::Frame* line =
                ownFrames[path] == Costs::none ? nullptr : &costs.frames()[ownFrames[path]];
            rows.add({line ? line->site() : "(outside your code)"},
                     line ? functionAround(line->function) : "", process->stage,
                     {static_cast<double>(bytes)});
        }
    }
    Table table = rows.build(
        {keyColumn("site", "Line", "A line of your own code."), functionColumn, stageColumn,
         asSampled(columns::sum("bytes", "Raised (sampled)", Unit::Bytes,
                                "Memory that was added while the line, or a library that it called, was "
                                "running, and that seems not to have been given back before the peak.",
                                true))});
    table.whyEmpty = "No line was seen to raise a stage's peak.";
    return table;
}

}  // namespace

View memoryView() {
    return {.name = "memory",
            .title = "Tables at the peak",
            .build = memory,
            .needs = &topics::recordings,
            .leading = {"bytes"},
            .diffed = {"bytes", "rows"},
            .lines = linesAnywhere};
}

Scope scopeOfPeak(const Scope& scope, const std::string& stage) {
    const recording::SelectedRecordings& recordings = recording::recordingsOf(scope);
    const auto largest = recordings.largestOfEachStage();
    const std::set<const RecordedProcess*> isLargest(largest.begin(), largest.end());
    const auto narrowed = std::make_shared<recording::SelectedRecordings>(recordings);
    narrowed->interval.reset();
    std::erase_if(narrowed->listed, [&](const recording::Listed* one) {
        return one->process->stage != stage || !isLargest.contains(one->process.get());
    });
    return {.run = scope.run, .selection = scope.selection, .figures = {narrowed}};
}

View peakView() {
    return {.name = "peak",
            .title = "Lines that raised the peak",
            .build = peak,
            .needs = &topics::recordings,
            .leading = {"bytes"},
            .diffed = {"bytes"},
            .lines = linesAnywhere,
            .isInDiffReport = false};
}

}  // namespace stagescope
