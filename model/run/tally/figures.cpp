// Table calls as figures of a run, which a selection narrows.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "model/run/spelling.h"
#include "model/run/tally/columns.h"
#include "model/run/tally/process_tables.h"
#include "model/run/tally/sums.h"

namespace stagescope::tally {
namespace {

void addCallersOf(const Source& source, std::vector<Caller>& callers, TextMap<std::size_t>& places) {
    struct StageSums {
        int processes = 0;
        double seconds = 0;
        Count calls = 0;
    };
    const Totals& totals = *source.totals;
    std::map<NameId, StageSums> stages;
    for (const ProcessRow& process : totals.processes) ++stages[process.stage].processes;
    for (const MethodRow& row : totals.methods) {
        stages[row.stage].seconds += row.seconds;
        stages[row.stage].calls += row.calls;
    }
    for (std::size_t i = 0; i < totals.processes.size(); ++i) {
        const auto [place, isNew] = places.try_emplace(source.processKeys[i], callers.size());
        if (isNew) callers.push_back({&source, &totals.processes[i], source.processKeys[i], 0.0, 0});
        Caller& caller = callers[place->second];
        if (const StageSums& sums = stages[totals.processes[i].stage]; sums.processes == 1 && caller.calls) {
            *caller.seconds += sums.seconds;
            *caller.calls += sums.calls;
        } else {
            caller.seconds.reset();
            caller.calls.reset();
        }
    }
}

class ImportedCalls : public ImportedFigures {
public:
    explicit ImportedCalls(std::vector<Source> all) : sources(std::move(all)) {
        TextMap<std::size_t> places;
        for (const Source& source : sources) {
            libraries.insert(source.library);
            addCallersOf(source, callers, places);
        }
    }

    [[nodiscard]] SelectedFiguresPtr select(const Run& run, const Selection& selection,
                                            Progress* progress) const override;

    [[nodiscard]] bool isOfDaffodilAlone() const { return libraries == std::set{&libraries::daffodil}; }

    const std::vector<Source> sources;
    std::vector<Caller> callers;
    std::set<const TableLibrary*> libraries;

private:
    [[nodiscard]] LibraryCalls sumOf(const TableLibrary& library, const Run& run,
                                     const Selection& selection) const;
};

class SelectedCalls : public SelectedFigures {
public:
    SelectedCalls(const ImportedCalls& all, TableCalls selected) : calls(std::move(selected)), all_(all) {}

    [[nodiscard]] std::map<std::string, SelectedFiguresPtr> eachStage() const override {
        std::map<std::string, SelectedFiguresPtr> stages;
        for (const TableCalls& stage : calls.eachStage())
            stages.emplace(calls.name(stage.stages.front()), std::make_shared<SelectedCalls>(all_, stage));
        return stages;
    }

    /// Only the line that called each method is known here, so a path has those two frames.
    void addCostsTo(Costs& costs) const override {
        const auto pathTo = [&](NameId site) {
            const auto [module, line] = parseSite(calls.name(site));
            return costs.pathId(Costs::none, costs.frameId({.module = module, .line = line}));
        };
        const std::string seconds = columns::inTables(calls.isOfDaffodilAlone).name;
        for (const LibraryCalls& library : calls.libraries) {
            for (const SiteRow& row : library.merged->sites) {
                const Costs::Id method = costs.frameId(
                    {.function = library.label(row.method), .kind = Costs::FrameKind::TableMethod});
                const Costs::Id path = costs.pathId(pathTo(row.site), method);
                costs.add(columns::calls.name, path, static_cast<double>(row.calls));
                costs.add(seconds, path, row.seconds);
            }
            for (const TableRow& row : library.merged->tables)
                costs.addTables({pathTo(row.createdAt), library.label(row.how), row.tables});
        }
    }

    [[nodiscard]] Table totals() const override { return totalsTable(calls); }
    [[nodiscard]] Table stages() const override { return stagesTable(calls); }

    /// With the unticked ones of its stages.
    [[nodiscard]] Table processes() const override {
        const std::set<NameId> stages(calls.stages.begin(), calls.stages.end());
        std::vector<Caller> callers = all_.callers;
        std::erase_if(callers, [&](const Caller& caller) { return !stages.contains(caller.process->stage); });
        return processesTable(callers, calls);
    }

    const TableCalls calls;

private:
    const ImportedCalls& all_;
};

LibraryCalls ImportedCalls::sumOf(const TableLibrary& library, const Run& run,
                                  const Selection& selection) const {
    // The finest figures there are belong to one stage of one source.
    std::vector<const Totals*> parts;
    std::set<std::pair<const Totals*, NameId>> leftOut;
    for (const Source& source : sources) {
        if (source.library != &library) continue;
        parts.push_back(source.totals.get());
        for (std::size_t i = 0; i < source.processKeys.size(); ++i) {
            if (selection.unticked.contains(source.processKeys[i]))
                leftOut.emplace(parts.back(), source.totals->processes[i].stage);
        }
    }
    const auto counts = [&](const Totals& part, NameId stage) {
        return (!selection.stage || run.names[stage] == *selection.stage) &&
               !leftOut.contains({&part, stage});
    };
    return LibraryCalls::of(library, combineByStage(parts, counts), run.names, run.caveats);
}

SelectedFiguresPtr ImportedCalls::select(const Run& run, const Selection& selection,
                                         Progress* /*progress*/) const {
    TableCalls calls{.names = &run.names, .isOfDaffodilAlone = isOfDaffodilAlone()};
    for (const TableLibrary* library : libraries::all()) {
        if (libraries.contains(library)) calls.libraries.push_back(sumOf(*library, run, selection));
    }
    std::vector<ProcessRow> processes;
    for (const Caller& caller : callers) {
        if ((selection.stage && run.names[caller.process->stage] != *selection.stage) ||
            selection.unticked.contains(caller.key))
            continue;
        calls.callers.push_back(&caller);
        processes.push_back(*caller.process);
    }
    calls.stages = stagesInOrder(processes, run.names);
    for (const NameId stage : calls.stages) calls.caveats.merge(caveatsOfStage(run.caveats, stage));
    return std::make_shared<SelectedCalls>(*this, std::move(calls));
}

const ImportedCalls* importedCallsOf(const Run& run) {
    return run.figures.empty() ? nullptr : dynamic_cast<const ImportedCalls*>(run.figures.front().get());
}

}  // namespace

void addToRun(std::vector<Source> sources, Run& run) {
    if (sources.empty()) return;
    Magnitude total;
    for (const Source& source : sources) {
        if (const auto column = total.add(source.magnitude); !column.empty())
            throw Failure(source.file,
                          fmt::format("the sum of column '{}' overflows when this file is added", column));
    }
    // Their columns and metrics come first.
    const auto calls = std::make_shared<const ImportedCalls>(std::move(sources));
    run.figures.insert(run.figures.begin(), calls);
    run.addMetrics(std::exchange(run.metrics, metricsOfCalls(calls->isOfDaffodilAlone())));
}

const TableCalls& tableCallsOf(const Scope& scope) {
    static const Names noNames;
    static const TableCalls noneOfDaffodil{.names = &noNames};
    static const TableCalls noneOfAny{.names = &noNames, .isOfDaffodilAlone = false};
    if (const auto* figures = scope.find<SelectedCalls>()) return figures->calls;
    return isOfDaffodilAlone(*scope.run) ? noneOfDaffodil : noneOfAny;
}

bool hasCallsOf(const TableLibrary& library, const Run& run) {
    return importedCallsOf(run) && importedCallsOf(run)->libraries.contains(&library);
}

bool isOfDaffodilAlone(const Run& run) {
    return !importedCallsOf(run) || importedCallsOf(run)->isOfDaffodilAlone();
}

std::vector<Metric> metricsOfCalls(bool isOfDaffodilAlone) {
    const Topic* topic = &topics::tableCalls;
    return {{.column = columns::calls,
             .topic = topic,
             .noiseFloor = slightCalls,
             .view = "sites",
             .viewColumn = "calls",
             .marginTitle = "Calls"},
            {.column = columns::tables,
             .topic = topic,
             .noiseFloor = 10,
             .view = "tables",
             .viewColumn = "tables"},
            {.column = columns::inTables(isOfDaffodilAlone),
             .topic = topic,
             .noiseFloor = slightSeconds,
             .view = "sites",
             .viewColumn = "seconds",
             .where = isOfDaffodilAlone ? "in Daf" : "in tables",
             .isSteady = true,
             .marginTitle = isOfDaffodilAlone ? "In Daf" : "In tables"}};
}

}  // namespace stagescope::tally
