#include "model/run/cost_sums.h"

namespace stagescope {
namespace {

using Id = Costs::Id;

/// Every path, each followed by all those that it leads to.
std::vector<Id> depthFirst(const std::vector<Costs::CallPath>& paths) {
    std::vector<Id> sizes(paths.size(), 1);
    for (std::size_t path = paths.size(); path-- > 0;) {
        if (paths[path].caller != Costs::none) sizes[paths[path].caller] += sizes[path];
    }
    std::vector<Id> order(paths.size());
    std::vector<Id> nextPlaceBelow(paths.size());
    Id nextPlaceOfRoot = 0;
    for (Id path = 0; path < paths.size(); ++path) {
        Id& place = paths[path].caller == Costs::none ? nextPlaceOfRoot : nextPlaceBelow[paths[path].caller];
        order[place] = path;
        nextPlaceBelow[path] = place + 1;
        place += sizes[path];
    }
    return order;
}

}  // namespace

std::vector<CostSum> sumByGroup(const Costs& costs, const std::string& metric,
                                const std::vector<Id>& groupOfFrame, std::size_t groups) {
    std::vector<Id> groupOfPath;
    groupOfPath.reserve(costs.paths().size());
    for (const Costs::CallPath& path : costs.paths()) groupOfPath.push_back(groupOfFrame[path.frame]);
    return sumByGroupOfPath(costs, metric, groupOfPath, groups);
}

std::vector<CostSum> sumByGroupOfPath(const Costs& costs, const std::string& metric,
                                      const std::vector<Id>& groupOfPath, std::size_t groups) {
    const auto& paths = costs.paths();
    const Costs::Amounts own = costs.ownAmounts(metric);
    const Costs::Amounts whole = costs.wholeAmounts(metric);
    std::vector<CostSum> sums(groups);
    std::vector<int> timesOnStack(groups);
    std::vector<Id> innermostGroup(paths.size());
    std::vector<Id> stack;
    for (const Id path : depthFirst(paths)) {
        const Id caller = paths[path].caller;
        for (; !stack.empty() && stack.back() != caller; stack.pop_back()) {
            if (const Id left = groupOfPath[stack.back()]; left != Costs::none) --timesOnStack[left];
        }
        stack.push_back(path);

        const Id group = groupOfPath[path];
        if (group != Costs::none && timesOnStack[group]++ == 0) addTo(sums[group].whole, whole[path]);
        innermostGroup[path] = group != Costs::none || caller == Costs::none ? group : innermostGroup[caller];
        if (innermostGroup[path] != Costs::none) sums[innermostGroup[path]].own += own[path].value_or(0);
    }
    return sums;
}

}  // namespace stagescope
