#include "model/optimize/costly_functions.h"

#include "model/run/scope.h"

namespace stagescope::optimize {

CostlyFunctions::CostlyFunctions(const RunPtr& profile, const std::vector<Path>& folders) {
    constexpr double leastShare = 0.01;
    Sources sources(profile, {folders});
    for (const Scope& stage : Scope::of(profile).eachStage()) {
        const Costs& costs = stage.costs();
        const Costs::Amounts amounts = costs.ownAmounts("daf_seconds");
        const double inAll = costs.total("daf_seconds").value_or(0);
        std::map<std::pair<Path, std::string>, double> seconds;
        std::set<std::pair<Path, std::string>> reading;
        for (Costs::Id call = 0; call < amounts.size(); ++call) {
            if (!amounts[call]) continue;
            const Costs::Frame& site = costs.frameOf(costs.paths()[call].caller);
            const SourceFilePtr source = sources.find(site.module);
            const std::pair function(source->file, source->functionOf(site.line));
            seconds[function] += *amounts[call];
            if (source->hasText()) ran_.insert(function);
            if (costs.frameOf(call).function == "from_csv") reading.insert(function);
        }
        for (const auto& [function, time] : seconds) {
            if (function.second.empty() || time < leastShare * inAll) continue;
            functions_.insert(function);
            if (reading.contains(function)) readers_.insert(function.second);
        }
    }
    if (ran_.empty()) throw Failure(profile->paths.front(), "has no calls from these files");
}

bool CostlyFunctions::covers(const Module& module, const Node& node) const {
    const Node& callee = node.child("func");
    const std::pair function(module.file, module.syntax->functionAt(node.line));
    return functions_.contains(function) ||
           (ran_.contains(function) && readers_.contains(callee["id"] + callee["attr"]));
}

}  // namespace stagescope::optimize
