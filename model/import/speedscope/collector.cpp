#include "model/import/speedscope/collector.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/base/text.h"

namespace stagescope::speedscope {

Costs::Id Draft::below(Costs::Id caller, Costs::Id frame) {
    const auto [known, isNew] = ids.try_emplace({{caller, frame}}, paths.size());
    if (isNew) paths.push_back({caller, frame});
    return known->second;
}

Costs::Id Collector::addFrame(FileFrame frame) {
    isLabel_.push_back(frame.isLabel());
    isOwnCode_.push_back(frame.isOwnCode());
    frames.push_back(std::move(frame));
    return frames.size() - 1;
}

Costs::Id Collector::frameOf(std::string_view text, FileFrame (*parse)(std::string_view)) {
    const auto known = framesByText_.find(text);
    return known != framesByText_.end() ? known->second
                                        : framesByText_[std::string(text)] = addFrame(parse(text));
}

Draft& Collector::draftOf(const std::string& stage, std::optional<std::int64_t> pid) {
    stageOrder_.try_emplace(stage, stageOrder_.size());
    return drafts_.try_emplace({stage, pid}, Draft{{.stage = stage, .pid = pid}}).first->second;
}

Costs::Id Collector::enter(Draft& draft, Costs::Id caller, Costs::Id frame) {
    if (!script_ && isOwnCode_[frame]) script_ = frame;
    return isLabel_[frame] ? caller : draft.below(caller, frame);
}

bool Collector::spend(Draft& draft, const Metric& metric, Costs::Id path, double amount) {
    constexpr double largestTotal = 1e15;
    if (path == Costs::none) path = draft.below(Costs::none, Costs::none);  // the empty stack
    draft.amounts[metric.name()][path] += amount;
    return (total_ += amount) <= largestTotal;
}

ProcessStacks Collector::finished(const Draft& draft) const {
    const auto costs = std::make_shared<Costs>();
    std::map<Costs::Id, Costs::Id> ours = {
        {Costs::none, costs->frameId({.function = "(no frame)", .kind = Costs::FrameKind::Library})}};
    std::vector<Costs::Id> paths;
    paths.reserve(draft.paths.size());
    for (const auto& [caller, frame] : draft.paths) {
        if (!ours.contains(frame)) ours[frame] = costs->frameId(frames[frame].asFrame());
        paths.push_back(costs->pathId(caller == Costs::none ? caller : paths[caller], ours[frame]));
    }
    for (const auto& [metric, amounts] : draft.amounts) {
        for (const auto& [path, amount] : amounts) costs->add(metric, paths[path], amount);
    }
    ProcessStacks process = draft.process;
    if (!draft.hasClock) process.seconds.reset();
    process.costs = costs;
    return process;
}

Content Collector::finish(bool hasOnlyFirstLines) && {
    // A frame may have turned out to be a library's since it was entered.
    while (script_ && !frames[*script_].isOwnCode()) {
        if (++*script_ == frames.size()) script_.reset();
    }
    nameModules(frames, script_);
    if (hasOnlyFirstLines) numberNamesakes(frames);
    for (const auto& [identity, draft] : drafts_) content.processes.push_back(finished(draft));
    std::ranges::stable_sort(content.processes, {},
                             [&](const ProcessStacks& process) { return stageOrder_[process.stage]; });
    return std::move(content);
}

std::string tooDeep() {
    return fmt::format("is deeper than the limit of {} frames", withThousands(deepestStack));
}

}  // namespace stagescope::speedscope
