// Numbers the frames of call paths by their function or by their line, under the keys that those views have.
#pragma once

#include "model/run/costs.h"

namespace stagescope {

/// Where a function starts: its line and its column, each 0 if it is not known.
using FunctionStart = std::pair<int, int>;

/// Of a key of FrameGroups::ofFunctions.
FunctionStart startInKey(std::string_view key);

class FrameGroups {
public:
    /// A key is rowKey({function, module, first line, first column}), as functions may share a name.
    static FrameGroups ofFunctions(const Costs& costs);

    /// A key is rowKey({site, function}). Frames outside the user's own code are in no group.
    static FrameGroups ofLines(const Costs& costs);

    [[nodiscard]] std::size_t size() const { return keys_.size(); }
    [[nodiscard]] std::string_view key(Costs::Id group) const { return keys_[static_cast<NameId>(group)]; }

    /// Costs::none if there is no such group.
    [[nodiscard]] Costs::Id find(std::string_view key) const;

    /// For each function, its name, with its column if others of that name start on its line.
    [[nodiscard]] std::vector<std::string> titles() const;

    /// For each function, a key that edits seldom change: its place among its namesakes stands for its line.
    [[nodiscard]] std::vector<std::string> steadyKeys() const;

    std::vector<Costs::Id> ofFrame;

private:
    void add(const std::string& key);

    Names keys_;
};

/// For each path, the innermost frame on it that is of the user's own code; Costs::none if it has none.
std::vector<Costs::Id> innermostOwnFrames(const Costs& costs);

/// "load" for "load.<locals>.<lambda>".
std::string_view functionAround(std::string_view function);

/// A short key for a row of a tree. It depends on the whole stack, and is the same in every run.
std::string keyBelow(std::string_view callerKey, std::string_view function);

}  // namespace stagescope
