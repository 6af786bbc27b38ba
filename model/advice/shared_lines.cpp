#include "model/advice/shared_lines.h"

namespace stagescope::advice {

void SharedLines::addSites(const Facts& facts, const std::map<const Site*, std::string>& findingOfSite) {
    for (const Site& site : facts.sites) {
        const auto finding = findingOfSite.find(&site);
        findingOfCalls_.emplace(Calls(site.method, site.path),
                                finding == findingOfSite.end() ? "" : finding->second);
    }
}

void SharedLines::addPatch(const std::string& id, const Site& site, const std::optional<Step>& cause) {
    const auto outermost = cause ? std::ranges::find(site.path, *cause) : site.path.end();
    editedBy_[id] = {site.method,
                     {site.path.begin(), (outermost == site.path.end() ? site.path.begin() : outermost) + 1}};
}

void SharedLines::withdrawUnsuitedPatches(std::vector<Finding>& findings) const {
    std::map<std::string, std::map<Path, Change>> changes;
    for (const Finding& finding : findings) {
        changes[finding.id] = finding.fix.changes;
    }
    for (Finding& finding : findings) {
        if (!editedBy_.contains(finding.id)) continue;
        const auto& [method, edited] = editedBy_.at(finding.id);
        for (auto entry = findingOfCalls_.lower_bound({method, edited}); entry != findingOfCalls_.end();
             ++entry) {
            const auto& [otherMethod, path] = entry->first;
            if (otherMethod != method || std::ranges::mismatch(edited, path).in1 != edited.end()) break;
            if (changes[entry->second] == changes[finding.id]) continue;
            finding.fix = Fix::declined(
                fmt::format("{} runs the same code, and the same change is not known to suit that",
                            path.size() > edited.size() ? path[edited.size()].site() : "another stage"));
            break;
        }
    }
}

}  // namespace stagescope::advice
