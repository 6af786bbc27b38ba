#include "model/run/tally/library_calls.h"

#include <algorithm>

#include "model/run/tally/sums.h"

namespace stagescope::tally {
namespace {

template <class Row, class Number>
Number sumOf(const std::vector<Row>& rows, Number Row::* field) {
    Number sum = 0;
    for (const Row& row : rows) sum += row.*field;
    return sum;
}

}  // namespace

LibraryCalls LibraryCalls::of(const TableLibrary& library, Totals byStage, const Names& names,
                              const Caveats& caveats) {
    LibraryCalls sums{
        .library = &library, .names = &names, .byStage = std::make_shared<const Totals>(std::move(byStage))};
    sums.stages = stagesInOrder(sums.byStage->processes, names);
    sums.merged = sums.stages.size() <= 1
                      ? sums.byStage
                      : std::make_shared<const Totals>(addStages(*sums.byStage, sums.stages.front()));
    for (const NameId stage : sums.stages) sums.caveats.merge(caveatsOfStage(caveats, stage));
    return sums;
}

std::vector<LibraryCalls> LibraryCalls::eachStage() const {
    if (stages.size() == 1) return {*this};
    auto totals = splitByStage(*byStage);
    std::vector<LibraryCalls> all;
    all.reserve(stages.size());
    for (const NameId stage : stages) all.push_back(of(*library, std::move(totals[stage]), *names, caveats));
    return all;
}

std::optional<NameId> LibraryCalls::methodWithLabel(std::string_view wanted) const {
    for (const MethodRow& row : merged->methods) {
        if (label(row.method) == wanted) return row.method;
    }
    return {};
}

double LibraryCalls::processSeconds() const {
    return sumOf(merged->processes, &ProcessRow::seconds);
}

Count LibraryCalls::calls() const {
    return sumOf(merged->methods, &MethodRow::calls);
}

Count LibraryCalls::tables() const {
    return sumOf(merged->tables, &TableRow::tables);
}

std::vector<NameId> stagesInOrder(const std::vector<ProcessRow>& processes, const Names& names) {
    // Start times are whole seconds; within one, the pid is the best clue to what came first.
    using Start = std::tuple<std::string_view, Count, std::string_view>;
    std::map<NameId, Start> starts;
    for (const ProcessRow& process : processes) {
        const Start start{names[process.started], process.pid, names[process.stage]};
        Start& earliest = starts.try_emplace(process.stage, start).first->second;
        earliest = std::min(earliest, start);
    }
    std::vector<NameId> stages;
    stages.reserve(starts.size());
    for (const auto& [stage, start] : starts) stages.push_back(stage);
    std::sort(stages.begin(), stages.end(), [&](NameId a, NameId b) { return starts[a] < starts[b]; });
    return stages;
}

}  // namespace stagescope::tally
