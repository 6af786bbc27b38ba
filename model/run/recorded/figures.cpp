#include "model/run/recorded/figures.h"

#include <QDateTime>

#include <numeric>

#include "model/run/columns.h"
#include "model/run/spelling.h"

namespace stagescope::recording {
namespace {

namespace common = stagescope::columns;
using Group = std::vector<const Listed*>;

const Column tablesMade{.name = "tables",
                        .title = "Tables",
                        .unit = Unit::Count,
                        .meaning = "Tables that were made.",
                        .detail = true};

/// It may have columns of table calls too, for the processes that made none.
Table withFigureColumns(std::vector<Column> heading, const SelectedRecordings& selected) {
    Column stackTime = metrics::stackSeconds().asSampled().column;
    stackTime.detail = true;
    heading.insert(heading.end(), {common::processTime, columns::cpu, columns::peak, columns::rowsScanned,
                                   stackTime, metrics::workingSeconds().asSampled().column});
    const bool wasQueued = std::ranges::any_of(selected.listed, [](const Listed* one) {
        return one->process->times &&
               isMuchQueued((*one->process->times)[placeOf(TimeKind::Queued)], one->process->seconds);
    });
    for (const Column& kind : columns::ofTimeKinds())
        heading.emplace_back(kind).detail = !wasQueued || kind.name != metrics::queuedSeconds().name();
    heading.insert(heading.end(), {columns::unsampled, metrics::raisedBytes().asSampled().column});
    if (selected.runHasTableCalls) heading.insert(heading.end(), {{"calls"}, {"daf_seconds"}, tablesMade});
    return Table(std::move(heading));
}

TimeByKind timesOf(const RecordedProcess& process, const std::optional<Interval>& interval) {
    if (!interval) return process.times.value_or(TimeByKind());
    TimeByKind times{};
    process.forEachSample(
        interval, [&](const auto& sample, double seconds) { times[placeOf(sample.kind)] += seconds; });
    return times;
}

/// All the time, the working time, that of each kind, and what was not sampled.
void addSampledTimes(std::vector<Cell>& cells, const Group& group, const std::optional<Interval>& interval) {
    TimeByKind times{};
    double unsampled = 0;
    double parallel = 0;
    for (const Listed* listed : group) {
        const TimeByKind own = timesOf(*listed->process, interval);
        std::ranges::transform(times, own, times.begin(), std::plus());
        listed->process->forEachOf(
            listed->process->parallelWork, interval,
            [&](const auto& sample, double seconds) { parallel += isWorking(sample.kind) ? seconds : 0; });
        unsampled += std::max(0.0, listed->process->seconds - std::reduce(own.begin(), own.end()));
    }
    const bool isKnown =
        std::ranges::any_of(group, [](const Listed* one) { return one->process->times.has_value(); });
    const auto add = [&](double seconds) { cells.push_back(isKnown ? Cell(seconds) : Cell()); };
    add(std::reduce(times.begin(), times.end()));
    add(parallel + std::reduce(times.begin(), times.begin() + placeOf(TimeKind::Imports)));
    for (std::size_t kind = 0; kind < times.size(); ++kind) {
        const auto isBlind = [&](const Listed* one) {
            return !one->process->sees(static_cast<TimeKind>(kind));
        };
        add(times[kind]);
        if (std::ranges::any_of(group, isBlind)) cells.back() = Cell();
    }
    cells.push_back(interval ? Cell() : Cell(unsampled));
}

std::vector<Cell> withFigures(std::vector<Cell> cells, const Group& group,
                              const SelectedRecordings& selected) {
    if (group.empty()) return cells;
    double seconds = 0;
    double cpuSeconds = 0;
    double rows = 0;
    std::optional<double> peak, raised;
    for (const Listed* listed : group) {
        const RecordedProcess& process = *listed->process;
        seconds += process.seconds;
        cpuSeconds += process.cpuSeconds;
        for (const RecordedProcess::Calls& calls : process.calls)
            rows += static_cast<double>(calls.rowsScanned);
        if (process.peakBytes) peak = std::max(peak.value_or(0), static_cast<double>(*process.peakBytes));
        if (process.peakBytes && process.times) addTo(raised, 0);
        for (const auto& [path, bytes] : process.raisedPeak) addTo(raised, static_cast<double>(bytes));
    }
    cells.insert(cells.end(), {seconds, cpuSeconds, cellOf(peak, Unit::Bytes), cellOf(rows, Unit::Count)});
    addSampledTimes(cells, group, selected.interval);
    cells.push_back(selected.interval ? Cell() : cellOf(raised, Unit::Bytes));
    const auto madeNoCall = [](const Listed* listed) {
        return std::ranges::all_of(listed->process->calls,
                                   [](const auto& calls) { return calls.calls == 0; });
    };
    if (selected.runHasTableCalls && std::ranges::all_of(group, madeNoCall))
        cells.insert(cells.end(), {std::int64_t{0}, 0.0, std::int64_t{0}});
    return cells;
}

/// The kernel's own peak of one process may have fallen between two readings.
std::vector<Cell> heldCells(const std::vector<const HeldMemory*>& held, const Group& group) {
    if (held.empty()) return {Cell(), Cell()};
    HeldBytes most;
    for (const auto& [time, bytes] : sumOverTime(held)) most.raiseTo(bytes);
    for (const HeldMemory* memory : held) {
        for (const HeldBytes& step : memory->steps) most.raiseTo(step);
    }
    const auto peakOf = [](const Listed* one) { return one->process->peakBytes.value_or(0); };
    const auto largest = static_cast<double>(peakOf(std::ranges::max(group, {}, peakOf)));
    return {cellOf(std::max(most.own, largest - most.mapped), Unit::Bytes), cellOf(most.mapped, Unit::Bytes)};
}

/// These have no times of day, so an interval would not narrow them.
void addUntimedCosts(Costs& costs, const RecordedProcess& process, const std::vector<Costs::Id>& paths) {
    Costs::Amounts& raised = costs.amountsToAddTo(metrics::raisedBytes().name());
    for (const auto& [path, bytes] : process.raisedPeak)
        addTo(raised[paths[path]], static_cast<double>(bytes));
    if (process.peakBytes) {
        for (const RecordedProcess::Sample& sample : process.samples) addTo(raised[paths[sample.path]], 0);
    }
    Costs::Amounts& counts = costs.amountsToAddTo(tableCallCosts::calls);
    Costs::Amounts& scanned = costs.amountsToAddTo(tableCallCosts::rowsScanned);
    for (const RecordedProcess::Sample& sample : process.samples) {
        addTo(counts[paths[sample.path]], 0);
        addTo(scanned[paths[sample.path]], 0);
    }
    for (const RecordedProcess::Calls& calls : process.calls) {
        const Costs::Id path = paths[calls.pathToMethod];
        costs.add(tableCallCosts::calls, path, static_cast<double>(calls.calls));
        costs.add(tableCallCosts::rows, path, static_cast<double>(calls.rows));
        costs.add(tableCallCosts::rowsScanned, path, static_cast<double>(calls.rowsScanned));
        costs.add(tableCallCosts::seconds, path, calls.seconds);
        if (!process.times) continue;
        for (const Metric* time :
             {&metrics::stackSeconds(), &metrics::workingSeconds(), &metrics::waitingSeconds()})
            costs.add(time->name(), path, 0);  // it may have met no sample
        if (process.seesQueue) costs.add(metrics::queuedSeconds().name(), path, 0);
    }
}

std::string startOf(const Group& group) {
    const auto startOfOne = [](const Listed* one) { return one->process->life.begin; };
    return startText(*std::ranges::min(group, {}, startOfOne)->process);
}

}  // namespace

std::vector<Column> columns::ofTimeKinds() {
    std::vector<Column> kinds;
    kinds.reserve(timeKinds.size());
    for (const auto& [name, title, meaning] : timeKinds) {
        kinds.push_back({.name = std::string(name),
                         .title = std::string(title),
                         .unit = Unit::Seconds,
                         .meaning = std::string(meaning),
                         .additive = true,
                         .sampled = true});
    }
    return kinds;
}

bool isMuchQueued(double queuedSeconds, double processSeconds) {
    return queuedSeconds >= std::max(slightSeconds, processSeconds / 10);
}

std::string startText(const RecordedProcess& process) {
    return QDateTime::fromSecsSinceEpoch(process.life.begin / 1'000'000'000)
        .toString("yyyy-MM-ddTHH:mm:ss")
        .toStdString();
}

SelectedFiguresPtr ImportedRecordings::select(const Run& run, const Selection& selection,
                                              Progress* /*progress*/) const {
    const auto selected = std::make_shared<SelectedRecordings>();
    selected->runHasTableCalls = run.has(topics::tableCalls);
    selected->gaps = gaps;
    selected->interval = selection.interval;
    for (const Listed& listed : processes) {
        if ((!selection.stage || listed.process->stage == *selection.stage) &&
            !selection.unticked.contains(listed.key))
            selected->listed.push_back(&listed);
    }
    for (const auto& [stage, memory] : held) {
        if (selection.unticked.empty()) selected->held.emplace(stage, memory ? &*memory : nullptr);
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
        selected->runHasTableCalls = runHasTableCalls;
        selected->interval = interval;
        selected->held.insert(held.lower_bound(stage), held.upper_bound(stage));
        stages[stage] = selected;
    }
    return stages;
}

std::vector<const HeldMemory*> SelectedRecordings::heldMemory(const std::optional<std::string>& only) const {
    std::set<std::string> stages;
    if (only) stages.insert(*only);
    for (std::size_t i = 0; !only && i < listed.size(); ++i) stages.insert(listed[i]->process->stage);
    std::vector<const HeldMemory*> all;
    for (const std::string& stage : stages) {
        if (!held.contains(stage)) return {};
        for (auto [entry, end] = held.equal_range(stage); entry != end; ++entry) {
            if (!entry->second) return {};
            all.push_back(entry->second);
        }
    }
    return all;
}

std::vector<const RecordedProcess*> SelectedRecordings::largestOfEachStage() const {
    std::vector<const RecordedProcess*> largest;
    for (const auto& [stage, group] : byStage())
        largest.push_back(std::ranges::max(group, {}, [](const Listed* one) {
                              return one->process->peakBytes;
                          })->process.get());
    return largest;
}

void SelectedRecordings::addCostsTo(Costs& costs) const {
    for (const Listed* one : listed) {
        Progress::stopIfCancelled();
        const std::vector<Costs::Id> paths = costs.addPathsOf(one->process->paths);
        Costs::Amounts& all = costs.amountsToAddTo(metrics::stackSeconds().name());
        Costs::Amounts& working = costs.amountsToAddTo(metrics::workingSeconds().name());
        Costs::Amounts& waiting = costs.amountsToAddTo(metrics::waitingSeconds().name());
        Costs::Amounts& queued = costs.amountsToAddTo(metrics::queuedSeconds().name());
        one->process->forEachSample(interval, [&](const RecordedProcess::Sample& sample, double seconds) {
            const Costs::Id path = paths[sample.path];
            addTo(all[path], seconds);
            addTo(working[path], isWorking(sample.kind) ? seconds : 0);
            addTo(waiting[path], sample.kind == TimeKind::Waiting ? seconds : 0);
            if (one->process->seesQueue) addTo(queued[path], sample.kind == TimeKind::Queued ? seconds : 0);
        });
        one->process->forEachOf(one->process->parallelWork, interval,
                                [&](const auto& sample, double seconds) {
                                    addTo(working[paths[sample.path]], isWorking(sample.kind) ? seconds : 0);
                                });
        if (!interval) addUntimedCosts(costs, *one->process, paths);
    }
}

Table SelectedRecordings::totals() const {
    Table table = withFigureColumns({columns::totalPeak, columns::mapped}, *this);
    table.addRow("", withFigures(heldCells(heldMemory(), listed), listed, *this));
    return table;
}

Table SelectedRecordings::stages() const {
    Table table =
        withFigureColumns({common::stage, common::started, columns::totalPeak, columns::mapped}, *this);
    table.linkView = "stages";
    table.whyEmpty = "No process is ticked.";
    for (const auto& [stage, group] : byStage()) {
        const std::string started = startOf(group);
        const std::vector<Cell> together = heldCells(heldMemory(stage), group);
        table.addRow(stage, withFigures({stage, started, together[0], together[1]}, group, *this));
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
                          *this);
    table.sortByDefault("seconds");
    table.linkView = "processes";
    for (const Listed* one : listed) {
        const RecordedProcess& process = *one->process;
        const std::string started = startText(process);
        const std::string file = asValidUtf8(process.file.filename());
        table.addRow(one->key,
                     withFigures({process.stage, process.host, process.pid, started, process.python, file,
                                  process.id, inSeconds(process.life.begin), inSeconds(process.life.end)},
                                 {one}, *this));
    }
    return table;
}

bool hasAllCallPaths(const Scope& scope) {
    return scope.run->has(topics::recordings) &&
           std::ranges::all_of(scope.processes, [](const Process* process) {
               return process->topics.contains(&topics::recordings) ||
                      !process->topics.contains(&topics::tableCalls);
           });
}

const SelectedRecordings& recordingsOf(const Scope& scope) {
    static const SelectedRecordings empty;
    const auto* figures = scope.find<SelectedRecordings>();
    return figures ? *figures : empty;
}

}  // namespace stagescope::recording
