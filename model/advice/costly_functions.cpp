#include "model/advice/costly_functions.h"

#include "model/daffodil/spelling.h"
#include "model/run/scope.h"

namespace stagescope::advice {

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
            if (stage.name(row.method) == "from_csv") reading.insert(function);
        }
        for (const auto& [function, time] : seconds) {
            if (function.second.empty() || time < leastShare * stage.dafSeconds()) continue;
            functions_.insert(function);
            if (reading.contains(function)) readers_.insert(function.second);
        }
    }
    if (functions_.empty())
        throw Failure(profile->paths.front(),
                      "has no time in code that fits these files; record it again if they have been edited");
}

bool CostlyFunctions::covers(const Module& module, const Node& node) const {
    const Node& callee = node.child("func");
    return functions_.contains({module.file, module.syntax->functionAt(node.line)}) ||
           readers_.contains(callee["id"] + callee["attr"]);
}

}  // namespace stagescope::advice
