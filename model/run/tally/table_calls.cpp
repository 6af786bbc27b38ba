#include "model/run/tally/table_calls.h"

#include <algorithm>

namespace stagescope::tally {

std::vector<TableCalls> TableCalls::eachStage() const {
    if (stages.size() == 1) return {*this};
    std::map<NameId, TableCalls> byStage;
    for (const NameId stage : stages)
        byStage[stage] = {names, {}, {}, {stage}, caveatsOfStage(caveats, stage), isOfDaffodilAlone};
    for (const LibraryCalls& library : libraries) {
        for (LibraryCalls& stage : library.eachStage())
            byStage[stage.stages.front()].libraries.push_back(std::move(stage));
    }
    for (const Caller* caller : callers) byStage[caller->process->stage].callers.push_back(caller);
    std::vector<TableCalls> all;
    all.reserve(stages.size());
    for (const NameId stage : stages) all.push_back(std::move(byStage[stage]));
    return all;
}

LibraryCalls TableCalls::of(const TableLibrary& library) const {
    const auto found = std::ranges::find(libraries, &library, &LibraryCalls::library);
    return found != libraries.end() ? *found : LibraryCalls::of(library, {}, *names, {});
}

double TableCalls::seconds() const {
    double sum = 0;
    for (const LibraryCalls& library : libraries) {
        for (const MethodRow& row : library.merged->methods) sum += row.seconds;
    }
    return sum;
}

double TableCalls::processSeconds() const {
    double sum = 0;
    for (const Caller* caller : callers) sum += caller->process->seconds;
    return sum;
}

Count TableCalls::calls() const {
    Count sum = 0;
    for (const LibraryCalls& library : libraries) sum += library.calls();
    return sum;
}

Count TableCalls::tables() const {
    Count sum = 0;
    for (const LibraryCalls& library : libraries) sum += library.tables();
    return sum;
}

}  // namespace stagescope::tally
