#include "model/compare/repeated_stages.h"

#include "model/run/manifest/stage_notes.h"

namespace stagescope {

MeasuredChanges changesBetween(const std::vector<Repeat>& before, const std::vector<Repeat>& after) {
    MeasuredChanges changes;
    const auto add = [&](const char* column, double (*figureOf)(const Repeat&)) {
        const auto measure = [&](const Repeat& repeat) {
            return Measurement{figureOf(repeat), repeat.queuedSeconds / repeat.elapsedSeconds};
        };
        std::vector<Measurement> was, is;
        std::ranges::transform(before, std::back_inserter(was), measure);
        std::ranges::transform(after, std::back_inserter(is), measure);
        if (const auto change = MeasuredChange::between(was, is)) changes[column] = *change;
    };
    add("elapsed_seconds", [](const Repeat& repeat) { return repeat.elapsedSeconds - repeat.queuedSeconds; });
    add("cpu_seconds", [](const Repeat& repeat) { return repeat.cpuSeconds; });
    add("peak_bytes", [](const Repeat& repeat) { return repeat.peakBytes.value_or(0); });
    return changes;
}

MeasuredChanges changesOfStage(const RunDiff& diff, std::string_view stage) {
    return changesBetween(repeatsOf(*diff.before.run, stage), repeatsOf(*diff.after.run, stage));
}

MeasuredChanges changesOfAllStages(const RunDiff& diff) {
    if (diff.after.selection.stage) return changesOfStage(diff, *diff.after.selection.stage);
    return changesBetween(repeatsOfAllStages(*diff.before.run), repeatsOfAllStages(*diff.after.run));
}

Table withRepeats(const Table& stages, const RunDiff& diff, double MeasuredChange::* side) {
    Table table(stages.columns());
    table.defaultSort = stages.defaultSort;
    table.linkView = stages.linkView;
    table.whyEmpty = stages.whyEmpty;
    for (RowIndex row = 0; row < stages.rowCount(); ++row) {
        const MeasuredChanges changes = changesOfStage(diff, stages.key(row));
        std::vector<Cell> cells;
        for (const Column& column : stages.columns()) {
            const auto change = changes.find(column.name);
            cells.push_back(change == changes.end() ? stages.at(row, cells.size())
                                                    : cellOf(change->second.*side, column.unit));
        }
        table.addRow(stages.key(row), cells);
    }
    return table;
}

}  // namespace stagescope
