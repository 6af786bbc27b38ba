#include "model/run/stack_figures.h"

#include "model/run/columns.h"

namespace stagescope {
namespace {

struct Listed {
    ProcessStacks stacks;
    std::string key;  // of its Process
};

class SelectedStacks : public SelectedFigures {
public:
    SelectedStacks(const Run& run, std::vector<const Listed*> processes)
        : run_(run), metrics_(run.metricsOf(topics::stacks)), processes_(std::move(processes)) {}

    [[nodiscard]] std::map<std::string, SelectedFiguresPtr> eachStage() const override {
        std::map<std::string, SelectedFiguresPtr> stages;
        for (const auto& [stage, processes] : byStage())
            stages[stage] = std::make_shared<SelectedStacks>(run_, processes);
        return stages;
    }

    void addCostsTo(Costs& costs) const override {
        for (const Listed* process : processes_) costs.addAll(*process->stacks.costs);
    }

    [[nodiscard]] Table totals() const override {
        Table table = withFigureColumns({});
        table.addRow("", withFigures({}, processes_));
        return table;
    }

    [[nodiscard]] Table stages() const override {
        Table table = withFigureColumns({columns::stage});
        table.linkView = "stages";
        table.whyEmpty = "No process is ticked.";
        for (const auto& [stage, processes] : byStage()) table.addRow(stage, withFigures({stage}, processes));
        return table;
    }

    [[nodiscard]] Table processes() const override {
        Table table = withFigureColumns(
            {columns::stage, columns::pid, {"file", "File", Unit::Text, "The file its figures come from."}});
        table.sortByDefault(metrics_.front().name());
        table.linkView = "processes";
        std::map<std::string, std::vector<const Listed*>> byKey;
        for (const Listed* process : processes_) byKey[process->key].push_back(process);
        for (const auto& [key, sameProcess] : byKey) {
            const ProcessStacks& stacks = sameProcess.front()->stacks;
            table.addRow(key,
                         withFigures({stacks.stage, stacks.pid ? Cell(*stacks.pid) : Cell(), stacks.source},
                                     sameProcess));
        }
        return table;
    }

private:
    [[nodiscard]] std::map<std::string, std::vector<const Listed*>> byStage() const {
        std::map<std::string, std::vector<const Listed*>> stages;
        for (const Listed* process : processes_) stages[process->stacks.stage].push_back(process);
        return stages;
    }

    [[nodiscard]] Table withFigureColumns(std::vector<Column> heading) const {
        heading.push_back(columns::processTime);
        for (const Metric& metric : metrics_) heading.push_back(metric.column);
        return Table(std::move(heading));
    }

    [[nodiscard]] std::vector<Cell> withFigures(std::vector<Cell> cells,
                                                const std::vector<const Listed*>& processes) const {
        std::optional<double> seconds;
        for (const Listed* process : processes) addTo(seconds, process->stacks.seconds);
        const bool allKnown =
            std::ranges::all_of(processes, [](const Listed* one) { return one->stacks.seconds.has_value(); });
        cells.push_back(allKnown ? cellOf(seconds, Unit::Seconds) : Cell());
        for (const Metric& metric : metrics_) {
            std::optional<double> sum;
            for (const Listed* process : processes) addTo(sum, process->stacks.costs->total(metric.name()));
            cells.push_back(cellOf(sum, metric.column.unit));
        }
        return cells;
    }

    const Run& run_;
    std::vector<Metric> metrics_;
    std::vector<const Listed*> processes_;
};

class ImportedStacks : public ImportedFigures {
public:
    std::vector<Listed> processes;

    [[nodiscard]] SelectedFiguresPtr select(const Run& run, const Selection& selection,
                                            Progress* /*progress*/) const override {
        std::vector<const Listed*> selected;
        for (const Listed& process : processes) {
            if ((!selection.stage || process.stacks.stage == *selection.stage) &&
                !selection.unticked.contains(process.key))
                selected.push_back(&process);
        }
        return std::make_shared<SelectedStacks>(run, std::move(selected));
    }
};

/// A sampler is seldom run at the same time as a profiler, so its pids need not be among the stage's. Its
/// stacks then go with the processes that are listed, in turn, rather than adding to their number.
Process& processOf(Run& run, const ProcessStacks& stacks, std::size_t listedByOthers) {
    Process* best = nullptr;
    const auto fit = [&](const Process& process) {
        return std::pair(stacks.pid == process.pid, !process.topics.contains(&topics::stacks));
    };
    for (Process& process : std::span(run.processes).first(listedByOthers)) {
        if (process.stage == stacks.stage && (!best || fit(process) > fit(*best))) best = &process;
    }
    if (best) return *best;
    Process process{.key = rowKey({stacks.stage, stacks.source, std::to_string(stacks.pid.value_or(0))}),
                    .stage = stacks.stage,
                    .pid = stacks.pid};
    if (stacks.seconds) process.stated = {std::nullopt, *stacks.seconds};
    return run.processes.emplace_back(std::move(process));
}

}  // namespace

void addStacks(Run& run, const std::vector<ProcessStacks>& processes, const std::vector<Metric>& metrics) {
    if (processes.empty()) return;
    const auto figures = std::make_shared<ImportedStacks>();
    const std::size_t listedByOthers = run.processes.size();
    std::set<std::string> sampledByOthers;
    for (const Process& process : run.processes) {
        if (process.topics.contains(&topics::stacks)) sampledByOthers.insert(process.stage);
    }
    for (const ProcessStacks& stacks : processes) {
        if (sampledByOthers.contains(stacks.stage)) {
            run.problems.push_back({Severity::Note, stacks.source, 0,
                                    "is of a stage whose stacks were recorded too", "Left out"});
            continue;
        }
        Process& process = processOf(run, stacks, listedByOthers);
        process.topics.insert(&topics::stacks);
        figures->processes.push_back({stacks, process.key});
        run.addStage(stacks.stage);
        for (const Caveat caveat : stacks.caveats)
            run.caveats.emplace(run.names.intern(stacks.stage), caveat);
        for (const Costs::Frame& frame : stacks.costs->frames()) {
            if (!frame.file.empty()) run.sourceFiles.try_emplace(std::string(frame.module), frame.file);
        }
    }
    if (figures->processes.empty()) return;
    run.addMetrics(metrics);
    run.figures.push_back(figures);
}

}  // namespace stagescope
