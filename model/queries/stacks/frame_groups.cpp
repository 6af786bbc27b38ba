#include "model/queries/stacks/frame_groups.h"

#include <fmt/core.h>

#include "model/table/table.h"

namespace stagescope {

FunctionStart startInKey(std::string_view key) {
    const auto names = keyNames(key);
    return {std::stoi(std::string(names[2])), std::stoi(std::string(names[3]))};
}

void FrameGroups::add(const std::string& key) {
    ofFrame.push_back(key.empty() ? Costs::none : static_cast<Costs::Id>(keys_.intern(key)));
}

Costs::Id FrameGroups::find(std::string_view key) const {
    const auto found = keys_.find(key);
    return found ? static_cast<Costs::Id>(*found) : Costs::none;
}

FrameGroups FrameGroups::ofFunctions(const Costs& costs) {
    FrameGroups groups;
    for (const Costs::Frame& frame : costs.frames())
        groups.add(rowKey({frame.function, frame.module, std::to_string(frame.firstLine),
                           std::to_string(frame.firstColumn)}));
    return groups;
}

std::vector<std::string> FrameGroups::titles() const {
    std::vector<std::string> titles;
    std::map<std::string, std::vector<Costs::Id>> ofLines;
    for (Costs::Id group = 0; group < size(); ++group) {
        const auto names = keyNames(key(group));
        titles.emplace_back(names[0]);
        if (names[3] != "0") ofLines[rowKey({names[0], names[1], names[2]})].push_back(group);
    }
    for (const auto& [line, groups] : ofLines) {
        if (groups.size() < 2) continue;
        for (const Costs::Id group : groups)
            titles[group] += fmt::format(" (column {})", startInKey(key(group)).second);
    }
    return titles;
}

std::vector<std::string> FrameGroups::steadyKeys() const {
    std::map<std::pair<std::string, FunctionStart>, Costs::Id> inOrder;
    for (Costs::Id group = 0; group < size(); ++group) {
        const auto names = keyNames(key(group));
        inOrder[{rowKey({names[0], names[1]}), startInKey(key(group))}] = group;
    }
    std::vector<std::string> keys(size());
    std::map<std::string_view, int> seen;
    for (const auto& [function, group] : inOrder) {
        const int earlier = seen[function.first]++;
        keys[group] = earlier == 0 ? function.first : rowKey({function.first, std::to_string(earlier)});
    }
    return keys;
}

FrameGroups FrameGroups::ofLines(const Costs& costs) {
    // A lambda or a comprehension is part of its line, which is named after the function around it.
    std::map<std::pair<std::string_view, int>, std::string_view> functions;
    for (const Costs::Frame& frame : costs.frames()) {
        if (frame.kind != Costs::FrameKind::OwnCode) continue;
        std::string_view& known = functions[{frame.module, frame.line}];
        if (!frame.function.empty() && (known.empty() || Costs::Frame{.function = known}.isNameless()))
            known = functionAround(frame.function);
    }
    FrameGroups groups;
    for (const Costs::Frame& frame : costs.frames()) {
        const bool isLine = frame.kind == Costs::FrameKind::OwnCode && !frame.site().empty();
        const std::string_view function =
            frame.line > 0 ? functions[{frame.module, frame.line}] : functionAround(frame.function);
        groups.add(isLine ? rowKey({frame.site(), function}) : "");
    }
    return groups;
}

std::vector<Costs::Id> innermostOwnFrames(const Costs& costs) {
    std::vector<Costs::Id> own;
    own.reserve(costs.paths().size());
    for (const auto& [caller, frame] : costs.paths()) {
        const Costs::Id above = caller == Costs::none ? Costs::none : own[caller];
        own.push_back(costs.frames()[frame].kind == Costs::FrameKind::OwnCode ? frame : above);
    }
    return own;
}

std::string_view functionAround(std::string_view function) {
    return function.substr(0, function.find(".<locals>.<"));
}

/// It is the FNV-1a hash.
std::string keyBelow(std::string_view callerKey, std::string_view function) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : rowKey({callerKey, function}))
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    return fmt::format("{:016x}", hash);
}

}  // namespace stagescope
