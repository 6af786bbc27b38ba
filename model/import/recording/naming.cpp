#include "model/import/recording/naming.h"

#include "model/base/text.h"
#include "model/table/table.h"

namespace stagescope::recording {

std::string siteOf(const RecordedProcess& process, Costs::Id path) {
    return process.paths.frameOf(path).site();
}

std::string callersOf(const RecordedProcess& process, Costs::Id path) {
    const Costs& costs = process.paths;
    std::vector<std::string> sites;
    for (Costs::Id step = costs.paths()[path].caller; step != Costs::none;
         step = costs.paths()[step].caller) {
        if (costs.frameOf(step).kind != Costs::FrameKind::OwnCode) continue;
        if (std::string site = siteOf(process, step); std::ranges::count(sites, site) == 0)
            sites.push_back(std::move(site));
    }
    return joined(sites, calledBy);
}

std::string wholePathOf(const RecordedProcess& process, Costs::Id path) {
    const std::string callers = callersOf(process, path);
    return siteOf(process, path).append(callers.empty() ? "" : calledBy).append(callers);
}

std::string originKey(const RecordedProcess& process, std::size_t origin) {
    const Costs::Id path = process.origins[origin].path;
    return rowKey({siteOf(process, path), process.origins[origin].how, callersOf(process, path)});
}

}  // namespace stagescope::recording
