#include "model/run/scope.h"

#include "model/daffodil/process_tables.h"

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

}  // namespace

Scope Scope::of(RunPtr run, Selection selection) {
    const Names& names = run->names;
    const auto leftOut = groupsOf(*run, selection.unticked);
    auto totals = daffodil::combineByStage(run->parts, [&](const daffodil::Part& part, NameId stage) {
        return (!selection.stage || names[stage] == *selection.stage) && !leftOut.contains({&part, stage});
    });
    auto profile = daffodil::Profile::of(std::move(totals), names, run->caveats);
    return {std::move(run), std::move(selection), std::move(profile)};
}

Scope Scope::allStages() const {
    return selection.stage ? of(run, {.unticked = selection.unticked}) : *this;
}

std::vector<Scope> Scope::eachStage() const {
    std::vector<Scope> scopes;
    for (daffodil::Profile& stage : profile.eachStage()) {
        const Selection one{std::string(stage.name(stage.stages.front())), selection.unticked};
        scopes.push_back({run, one, std::move(stage)});
    }
    return scopes;
}

KeySet withTicks(const Run& run, KeySet unticked, const KeySet& keys, bool ticked) {
    const auto groups = groupsOf(run, keys);
    for (const auto& entry : run.processes) {
        if (!groups.contains({entry.part, entry.process->stage})) continue;
        const std::string key = processKey(*entry.process, run.names);
        if (ticked) {
            unticked.erase(key);
        } else {
            unticked.insert(key);
        }
    }
    return unticked;
}

}  // namespace stagescope
