#include "model/run/scope.h"

#include <algorithm>

#include "model/daffodil/process_tables.h"
#include "model/io/nesting.h"

namespace stagescope {
namespace {

/// The finest figures there are belong to one stage of one part.
std::set<std::pair<const daffodil::Part*, NameId>> groupsOf(const Run& run, const KeySet& processKeys) {
    std::set<std::pair<const daffodil::Part*, NameId>> groups;
    for (const auto& entry : run.processes) {
        if (!processKeys.empty() && processKeys.contains(processKey(*entry.process, run.names))) {
            groups.emplace(entry.part, entry.process->stage);
        }
    }
    return groups;
}

io::Profile tracesIn(const Run& run, const Selection& selection, Progress* progress) {
    io::Profile profile{.interval = selection.interval};
    for (const io::Part& part : run.traces) {
        io::Profile::Slice slice{&part, part.trace->totals};
        for (const std::string& key : part.processKeys)
            slice.counts.push_back(!selection.unticked.contains(key));
        if ((selection.stage && part.stage != *selection.stage) ||
            std::count(slice.counts.begin(), slice.counts.end(), true) == 0)
            continue;
        if (selection.interval) {
            slice.totals = std::make_shared<const io::Totals>(
                addUp(part.catalogue(), part.trace->calls(progress), selection.interval));
        }
        profile.slices.push_back(std::move(slice));
    }
    return profile;
}

}  // namespace

Scope Scope::of(RunPtr run, Selection selection, Progress* progress) {
    const Names& names = run->names;
    const auto leftOut = groupsOf(*run, selection.unticked);
    auto totals = daffodil::combineByStage(run->parts, [&](const daffodil::Part& part, NameId stage) {
        return (!selection.stage || names[stage] == *selection.stage) && !leftOut.contains({&part, stage});
    });
    auto profile = daffodil::Profile::of(std::move(totals), names, run->caveats);
    auto traces = tracesIn(*run, selection, progress);
    return {std::move(run), std::move(selection), std::move(profile), std::move(traces)};
}

Scope Scope::allStages() const {
    return selection.stage ? of(run, {std::nullopt, selection.unticked, selection.interval}) : *this;
}

std::vector<Scope> Scope::eachStage() const {
    std::map<std::string_view, daffodil::Profile> profiles;
    for (const daffodil::Profile& stage : profile.eachStage())
        profiles[stage.name(stage.stages.front())] = stage;
    std::vector<Scope> scopes;
    for (const std::string& stage : run->stages) {
        io::Profile traces = io.ofStage(stage);
        const bool profiled = profiles.contains(stage);
        if (!profiled && traces.slices.empty()) continue;
        scopes.push_back({run,
                          {stage, selection.unticked, selection.interval},
                          profiled ? profiles[stage] : daffodil::Profile::of({}, run->names, {}),
                          std::move(traces)});
    }
    return scopes;
}

std::size_t Scope::processCount() const {
    if (io.slices.empty()) return profile.byStage->processes.size();
    KeySet keys;
    for (const auto& process : profile.byStage->processes) keys.insert(processKey(process, run->names));
    io.forEachProcess([&](const io::Part& part, io::Id process) { keys.insert(part.processKeys[process]); });
    return keys.size();
}

KeySet withTicks(const Run& run, KeySet unticked, KeySet keys, bool ticked) {
    const auto groups = groupsOf(run, keys);
    for (const auto& entry : run.processes) {
        if (groups.contains({entry.part, entry.process->stage}))
            keys.insert(processKey(*entry.process, run.names));
    }
    if (ticked) {
        std::erase_if(unticked, [&](const std::string& key) { return keys.contains(key); });
    } else {
        unticked.merge(keys);
    }
    return unticked;
}

}  // namespace stagescope
