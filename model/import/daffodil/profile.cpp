#include "model/import/daffodil/profile.h"

#include <algorithm>

namespace stagescope::daffodil {
namespace {

template <class Row, class Number>
Number sumOf(const std::vector<Row>& rows, Number Row::* field) {
    Number sum = 0;
    for (const Row& row : rows) sum += row.*field;
    return sum;
}

}  // namespace

Profile Profile::of(Totals byStage, const Names& names, const Caveats& caveats) {
    Profile profile{.names = &names, .byStage = std::make_shared<const Totals>(std::move(byStage))};
    profile.stages = stagesInOrder(profile.byStage->processes, names);
    profile.merged =
        profile.stages.size() <= 1
            ? profile.byStage
            : std::make_shared<const Totals>(addStages(*profile.byStage, profile.stages.front()));
    for (const NameId stage : profile.stages) profile.caveats.merge(caveatsOfStage(caveats, stage));
    return profile;
}

std::vector<Profile> Profile::eachStage() const {
    if (stages.size() == 1) return {*this};
    auto totals = splitByStage(*byStage);
    std::vector<Profile> profiles;
    profiles.reserve(stages.size());
    for (const NameId stage : stages) profiles.push_back(of(std::move(totals[stage]), *names, caveats));
    return profiles;
}

double Profile::dafSeconds() const {
    return sumOf(merged->methods, &MethodRow::seconds);
}

double Profile::processSeconds() const {
    return sumOf(merged->processes, &ProcessRow::seconds);
}

Count Profile::calls() const {
    return sumOf(merged->methods, &MethodRow::calls);
}

Count Profile::tables() const {
    return sumOf(merged->tables, &TableRow::tables);
}

std::vector<NameId> stagesInOrder(const std::vector<ProcessRow>& processes, const Names& names) {
    // Start times are whole seconds; within one, the pid is the best clue to what came first.
    using Start = std::tuple<std::string_view, Count, std::string_view>;
    std::map<NameId, Start> starts;
    for (const ProcessRow& process : processes) {
        const Start start{names[process.started], process.pid.value, names[process.stage]};
        Start& earliest = starts.try_emplace(process.stage, start).first->second;
        earliest = std::min(earliest, start);
    }
    std::vector<NameId> stages;
    stages.reserve(starts.size());
    for (const auto& [stage, start] : starts) stages.push_back(stage);
    std::sort(stages.begin(), stages.end(), [&](NameId a, NameId b) { return starts[a] < starts[b]; });
    return stages;
}

std::vector<ProcessEntry> processesOf(std::span<const PartPtr> parts) {
    struct StageSums {
        int processes = 0;
        double seconds = 0;
        Count calls = 0;
    };
    std::vector<ProcessEntry> entries;
    for (const PartPtr& part : parts) {
        std::map<NameId, StageSums> stages;
        for (const ProcessRow& process : part->totals.processes) ++stages[process.stage].processes;
        for (const MethodRow& row : part->totals.methods) {
            stages[row.stage].seconds += row.seconds;
            stages[row.stage].calls += row.calls;
        }
        for (const ProcessRow& process : part->totals.processes) {
            ProcessEntry& entry = entries.emplace_back(ProcessEntry{part.get(), &process});
            if (const StageSums& sums = stages[process.stage]; sums.processes == 1) {
                entry.dafSeconds = sums.seconds;
                entry.calls = sums.calls;
            }
        }
    }
    return entries;
}

}  // namespace stagescope::daffodil
