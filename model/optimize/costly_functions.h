// Chooses from a run the functions that are worth rewriting.
#pragma once

#include "model/python/module.h"
#include "model/source/sources.h"

namespace stagescope::optimize {

using namespace python;

/// The functions that take at least 1 % of their stage's time in Daf, and in any other that ran, the calls of
/// one that reads a table.
class CostlyFunctions {
public:
    CostlyFunctions(const RunPtr& profile, const std::vector<Path>& folders);

    [[nodiscard]] bool empty() const { return functions_.empty(); }
    [[nodiscard]] bool covers(const Module& module, const Node& node) const;

private:
    std::set<std::pair<Path, std::string>> functions_;  // by name, which outlasts our own edits
    std::set<std::pair<Path, std::string>> ran_;
    std::set<std::string> readers_;
};

}  // namespace stagescope::optimize
