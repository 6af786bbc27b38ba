#include "model/run/recorded/naming.h"

#include "model/base/text.h"
#include "model/table/table.h"
#include "model/table/units.h"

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
    return rowKey({siteOf(process, path), process.origins[origin].how.label(), callersOf(process, path)});
}

std::string lastSeenInWords(const RecordedProcess& process) {
    if (!process.lastSeen) return {};
    const Costs& costs = process.paths;
    Costs::Id line = process.lastSeen->path;
    const Costs::Frame* called = nullptr;
    for (; line != Costs::none && costs.frameOf(line).kind != Costs::FrameKind::OwnCode;
         line = costs.paths()[line].caller)
        called = &costs.frameOf(line);
    std::string text = "process " + std::to_string(process.pid);
    if (line != Costs::none) text += " at " + siteOf(process, line);
    if (called)
        text += called->isImportMachinery() ? " in an import" : " in " + std::string(called->function);
    if (process.lastSeen->bytes > 0)
        text += " with " + formatBytes(static_cast<double>(process.lastSeen->bytes));
    return text;
}

}  // namespace stagescope::recording
