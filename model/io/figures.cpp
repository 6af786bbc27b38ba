#include "model/io/figures.h"

#include "model/io/columns.h"
#include "model/io/nesting.h"
#include "model/io/process_tables.h"

namespace stagescope::io {
namespace {

class SelectedTraces : public SelectedFigures {
public:
    SelectedTraces(const Run& run, Traces selected) : traces(std::move(selected)), run_(run) {}

    [[nodiscard]] std::map<std::string, SelectedFiguresPtr> eachStage() const override {
        std::map<std::string, Traces> byStage;
        for (const Traces::Slice& slice : traces.slices) byStage[slice.part->stage].slices.push_back(slice);
        std::map<std::string, SelectedFiguresPtr> stages;
        for (const auto& [name, stage] : byStage)
            stages[name] = std::make_shared<SelectedTraces>(run_, Traces{stage.slices, traces.interval});
        return stages;
    }

    /// A path is an I/O call, below the innermost traced function around it if there is one.
    void addCostsTo(Costs& costs) const override {
        traces.forEachCost([&](const StagedTrace& part, const Cost& cost) {
            const auto& operations = part.catalogue().operations;
            if (!isIo(operations[cost.operation].kind) || cost.nested || cost.otherEnd) return;
            const auto below = [&](Costs::Id caller, Id operation) {
                return costs.pathId(caller, costs.frameId({.function = operations[operation].name,
                                                           .kind = Costs::FrameKind::Library}));
            };
            const Costs::Id caller = cost.caller == none ? Costs::none : below(Costs::none, cost.caller);
            const Costs::Id path = below(caller, cost.operation);
            const Figures& figures = cost.figures;
            costs.add(columns::ioSeconds.name, path, inSeconds(figures.time));
            if (figures.uncounted == 0)
                costs.add(columns::ioCalls.name, path, static_cast<double>(figures.calls));
            if (figures.bytes > 0) costs.add(columns::bytes.name, path, static_cast<double>(figures.bytes));
        });
    }

    [[nodiscard]] Table totals() const override { return totalsTable(traces); }
    [[nodiscard]] Table stages() const override { return stagesTable(traces, run_.stages); }
    [[nodiscard]] Table processes() const override { return processesTable(traces); }

    const Traces traces;

private:
    const Run& run_;
};

}  // namespace

SelectedFiguresPtr ImportedTraces::select(const Run& run, const Selection& selection,
                                          Progress* progress) const {
    Traces selected{.interval = selection.interval};
    for (const StagedTrace& part : traces) {
        Traces::Slice slice{&part, part.trace->totals};
        for (const std::string& key : part.processKeys)
            slice.isTicked.push_back(!selection.unticked.contains(key));
        if ((selection.stage && part.stage != *selection.stage) ||
            std::count(slice.isTicked.begin(), slice.isTicked.end(), true) == 0)
            continue;
        if (selection.interval)
            slice.totals = std::make_shared<const CallSums>(
                addUp(part.catalogue(), part.trace->calls(progress), selection.interval));
        selected.slices.push_back(std::move(slice));
    }
    return std::make_shared<SelectedTraces>(run, std::move(selected));
}

const Traces& tracesOf(const Scope& scope) {
    static const Traces empty;
    const auto* figures = scope.find<SelectedTraces>();
    return figures ? figures->traces : empty;
}

}  // namespace stagescope::io
