#include "model/advice/joining.h"

#include "model/run/costs.h"

namespace stagescope::advice {
namespace {

bool needsSameFix(const Finding& one, const Finding& other) {
    const auto fixOf = [](const Finding& finding) {
        return std::tie(finding.cause, finding.cheaper, finding.fix.kind, finding.fix.reason,
                        finding.fix.changes);
    };
    return one.callers != other.callers && fixOf(one) == fixOf(other);
}

Finding joinedInOne(std::vector<Finding> alike) {
    std::ranges::stable_sort(alike, std::greater(), &Finding::spent);
    Finding all = std::move(alike.front());
    if (alike.size() == 1) return all;
    const double spentByFirst = all.spent;
    std::vector<std::string> callers{all.callers};
    for (auto other = alike.begin() + 1; other != alike.end(); ++other) {
        all.spent += other->spent;
        addTo(all.saving, other->saving);
        addTo(all.bytes, other->bytes);
        all.leastSaving = std::min(all.leastSaving, other->leastSaving);
        for (auto& [file, lines] : other->lines) all.lines[file].merge(lines);
        constexpr std::size_t mostNamed = 3;
        if (callers.size() < mostNamed) callers.push_back(other->callers);
    }
    all.callers = joined(callers, "; ");
    all.evidence +=
        fmt::format(" That is for its costliest caller. It took {} more for {}.",
                    formatSeconds(all.spent - spentByFirst), counted(std::ssize(alike) - 1, "other"));
    return all;
}

}  // namespace

void joinCallers(std::vector<Finding>& findings) {
    using Line = std::tuple<std::string, std::string_view, std::string>;
    std::map<Line, std::vector<std::size_t>> groupsOfLines;
    std::vector<std::vector<Finding>> groups;
    for (Finding& finding : findings) {
        std::vector<std::size_t>& ofLine = groupsOfLines[{finding.stage, finding.rule->name, finding.site}];
        auto group = std::ranges::find_if(
            ofLine, [&](std::size_t place) { return needsSameFix(groups[place][0], finding); });
        if (group == ofLine.end()) {
            group = ofLine.insert(group, groups.size());
            groups.emplace_back();
        }
        groups[*group].push_back(std::move(finding));
    }
    findings.clear();
    for (std::vector<Finding>& alike : groups) findings.push_back(joinedInOne(std::move(alike)));
}

}  // namespace stagescope::advice
