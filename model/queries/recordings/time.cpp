#include "model/queries/recordings/time.h"

#include "model/queries/keyed_sums.h"
#include "model/run/columns.h"
#include "model/run/recorded/timeline.h"

namespace stagescope {
namespace {

/// Of a table of the recordings' own figures.
std::vector<std::size_t> columnsOfKinds(const Table& figures) {
    std::vector<std::size_t> places;
    places.reserve(timeKinds.size() + 1);
    for (const TimeKindName& kind : timeKinds) places.push_back(figures.column(kind.column));
    places.push_back(figures.column(recording::columns::unsampled.name));
    return places;
}

double sumOf(const Table& figures, RowIndex row, const std::vector<std::size_t>& places) {
    double sum = 0;
    for (const std::size_t place : places) sum += numberOf(figures.at(row, place));
    return sum;
}

Table time(const Scope& scope) {
    Table table(
        {keyColumn("kind", "Kind of time", "What the threads were doing."),
         asSampled(columns::sum("seconds", "Time (sampled)", Unit::Seconds,
                                "Added over threads and processes.", true)),
         asSampled({"share", "Share of all time", Unit::Share, "Its part of the time of all kinds."})});
    const Table totals = recording::recordingsOf(scope).totals();
    const auto places = columnsOfKinds(totals);
    for (const std::size_t place : places) {
        const Cell& seconds = totals.at(0, place);
        const Column& kind = totals.columns()[place];
        if (!isAbsent(seconds))
            table.addRow(kind.name,
                         {kind.title, seconds, quotient(numberOf(seconds), sumOf(totals, 0, places))});
    }
    return table;
}

}  // namespace

View timeView() {
    return {.name = "time",
            .title = "Kinds of time",
            .build = time,
            .needs = &topics::recordings,
            .leading = {"seconds"},
            .diffed = {"seconds"}};
}

View timelineView() {
    return {.name = "timeline",
            .title = "Timeline",
            .build =
                [](const Scope& scope) {
                    return slicesTable(recording::recordingsOf(scope), scope.run->clockedSpan.begin);
                },
            .needs = &topics::recordings,
            .isInRunReport = false};
}

Table timeShares(const Scope& scope) {
    const Table stages = recording::recordingsOf(scope).stages();
    const auto places = columnsOfKinds(stages);
    std::vector<Column> heading = {columns::stage};
    for (const std::size_t place : places) {
        const Column& kind = stages.columns()[place];
        heading.push_back(asSampled({kind.name, kind.title, Unit::Share, kind.meaning}));
    }
    Table table(std::move(heading));
    table.whyEmpty = "No recorded process is selected.";
    for (const std::string& stage : scope.run->stages) {
        const auto row = stages.findRow(stage);
        if (!row) continue;
        std::vector<Cell> cells = {stage};
        for (const std::size_t place : places) {
            const Cell& seconds = stages.at(*row, place);
            cells.push_back(isAbsent(seconds) ? Cell()
                                              : quotient(numberOf(seconds), sumOf(stages, *row, places)));
        }
        table.addRow(stage, cells);
    }
    return table;
}

}  // namespace stagescope
