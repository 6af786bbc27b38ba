#include "model/import/recording/figures.h"

#include <QDateTime>

#include "model/run/columns.h"

namespace stagescope::recording {
namespace {

namespace common = stagescope::columns;
using Group = std::vector<const Listed*>;

const Column tablesMade{.name = "tables",
                        .title = "Tables",
                        .unit = Unit::Count,
                        .meaning = "Tables that were made.",
                        .detail = true};

Column sampledTime(std::string name, std::string title, std::string meaning) {
    return {.name = std::move(name),
            .title = std::move(title),
            .unit = Unit::Seconds,
            .meaning = std::move(meaning),
            .additive = true,
            .detail = true,
            .sampled = true};
}

/// With `givesZeros`, it has columns of Daffodil's profiles too: a recorded process without one made no call.
Table withFigureColumns(std::vector<Column> heading, bool givesZeros) {
    Column stackTime = metrics::stackSeconds().asSampled().column;
    stackTime.detail = true;
    heading.insert(
        heading.end(),
        {common::processTime, columns::cpu, columns::peak, stackTime,
         sampledTime("working_seconds", "Working", "Time in which threads ran, outside imports."),
         metrics::waitingSeconds().asSampled().column,
         sampledTime("import_seconds", "Importing", "Time inside imports, whether working or waiting."),
         sampledTime("overhead_seconds", "Overhead (est.)",
                     "Time that the program's threads spent in the profiler."),
         metrics::raisedBytes().asSampled().column});
    if (givesZeros) heading.insert(heading.end(), {{"calls"}, {"daf_seconds"}, tablesMade});
    return Table(std::move(heading));
}

std::vector<Cell> withFigures(std::vector<Cell> cells, const Group& group, bool givesZeros) {
    if (group.empty()) return cells;
    double seconds = 0;
    double cpuSeconds = 0;
    std::optional<double> peak, raised, working, waiting, importing, recording, sampled;
    for (const Listed* listed : group) {
        const RecordedProcess& process = *listed->process;
        seconds += process.seconds;
        cpuSeconds += process.cpuSeconds;
        if (process.peakBytes) peak = std::max(peak.value_or(0), static_cast<double>(*process.peakBytes));
        addTo(raised, process.costs.total(metrics::raisedBytes().name()));
        if (!process.times) continue;
        addTo(working, process.times->working);
        addTo(waiting, process.times->waiting);
        addTo(importing, process.times->importing);
        addTo(recording, process.times->recording);
    }
    for (const auto& kind : {working, waiting, importing, recording}) addTo(sampled, kind);
    cells.insert(cells.end(), {seconds, cpuSeconds, cellOf(peak, Unit::Bytes)});
    for (const auto& time : {sampled, working, waiting, importing, recording})
        cells.push_back(cellOf(time, Unit::Seconds));
    cells.push_back(cellOf(raised, Unit::Bytes));
    const auto madeNoCall = [](const Listed* listed) { return listed->process->calls.empty(); };
    if (givesZeros && std::ranges::all_of(group, madeNoCall))
        cells.insert(cells.end(), {std::int64_t{0}, 0.0, std::int64_t{0}});
    return cells;
}

std::string startOf(const Group& group) {
    const Listed* first =
        *std::ranges::min_element(group, {}, [](const Listed* one) { return one->process->start; });
    return QDateTime::fromSecsSinceEpoch(static_cast<qint64>(first->process->start))
        .toString("yyyy-MM-ddTHH:mm:ss")
        .toStdString();
}

}  // namespace

SelectedFiguresPtr ImportedRecordings::select(const Run& run, const Selection& selection,
                                              Progress* /*progress*/) const {
    const auto selected = std::make_shared<SelectedRecordings>();
    selected->runHasProfiles = run.has(topics::tableCalls);
    selected->gaps = gaps;
    for (const Listed& listed : processes) {
        if ((!selection.stage || listed.process->stage == *selection.stage) &&
            !selection.unticked.contains(listed.key))
            selected->listed.push_back(&listed);
    }
    return selected;
}

std::map<std::string, Group> SelectedRecordings::byStage() const {
    std::map<std::string, Group> stages;
    for (const Listed* one : listed) stages[one->process->stage].push_back(one);
    return stages;
}

std::map<std::string, SelectedFiguresPtr> SelectedRecordings::eachStage() const {
    std::map<std::string, SelectedFiguresPtr> stages;
    for (auto& [stage, group] : byStage()) {
        const auto selected = std::make_shared<SelectedRecordings>();
        selected->listed = std::move(group);
        selected->runHasProfiles = runHasProfiles;
        stages[stage] = selected;
    }
    return stages;
}

void SelectedRecordings::addCostsTo(Costs& costs) const {
    for (const Listed* one : listed) costs.addAll(one->process->costs);
}

Table SelectedRecordings::totals() const {
    Table table = withFigureColumns({}, runHasProfiles);
    table.addRow("", withFigures({}, listed, runHasProfiles));
    return table;
}

Table SelectedRecordings::stages() const {
    Table table = withFigureColumns({common::stage, common::started}, runHasProfiles);
    table.linkView = "stages";
    table.whyEmpty = "No process is ticked.";
    for (const auto& [stage, group] : byStage()) {
        const std::string started = startOf(group);
        table.addRow(stage, withFigures({stage, started}, group, runHasProfiles));
    }
    return table;
}

Table SelectedRecordings::processes() const {
    const auto exact = [](std::string name, std::string title, Unit unit, std::string meaning) {
        return Column{.name = std::move(name),
                      .title = std::move(title),
                      .unit = unit,
                      .meaning = std::move(meaning),
                      .detail = true};
    };
    Table table =
        withFigureColumns({common::stage,
                           common::host,
                           common::pid,
                           common::started,
                           {"python", "Python", Unit::Text, "The version of Python it ran on."},
                           exact("file", "File", Unit::Text, "The file its figures come from."),
                           exact("id", "Id", Unit::Text, "An id that no other process has."),
                           exact("start", "Start", Unit::Seconds, "When it began, in seconds since 1970."),
                           exact("end", "End", Unit::Seconds, "When it ended, in seconds since 1970.")},
                          runHasProfiles);
    table.sortByDefault("seconds");
    table.linkView = "processes";
    for (const Listed* one : listed) {
        const RecordedProcess& process = *one->process;
        const std::string started = startOf({one});
        const std::string file = QString::fromStdString(process.file.filename()).toStdString();
        table.addRow(one->key, withFigures({process.stage, process.host, process.pid, started, process.python,
                                            file, process.id, process.start, process.end},
                                           {one}, runHasProfiles));
    }
    return table;
}

const SelectedRecordings& recordingsOf(const Scope& scope) {
    static const SelectedRecordings empty;
    const auto* figures = scope.find<SelectedRecordings>();
    return figures ? *figures : empty;
}

}  // namespace stagescope::recording
