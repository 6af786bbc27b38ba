#include "model/optimize/costly_functions.h"

#include "model/daffodil/spelling.h"
#include "model/run/scope.h"

namespace stagescope::optimize {

CostlyFunctions::CostlyFunctions(const RunPtr& profile, const std::vector<Path>& folders) {
    constexpr double leastShare = 0.01;
    Sources sources(profile, {folders});
    for (const daffodil::Profile& stage : Scope::of(profile).profile.eachStage()) {
        std::map<std::pair<Path, std::string>, double> seconds;
        std::set<std::pair<Path, std::string>> reading;
        for (const auto& row : stage.merged->sites) {
            const auto [module, line] = daffodil::parseSite(stage.name(row.site));
            const SourceFilePtr source = sources.find(module);
            const std::pair function(source->file, source->functionOf(line));
            seconds[function] += row.seconds;
            if (source->hasText()) ran_.insert(function);
            if (stage.name(row.method) == "from_csv") reading.insert(function);
        }
        for (const auto& [function, time] : seconds) {
            if (function.second.empty() || time < leastShare * stage.dafSeconds()) continue;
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
