// A flame graph as a table, and its nodes in words.
#pragma once

#include "model/queries/stacks/flame.h"
#include "model/queries/view.h"

namespace stagescope {

// Both have their libraries folded.
View flameView();
View bottomUpView();

Table flameTable(const Flame& flame);

/// A few lines on one node. `before` is its total in a baseline, if there is one.
std::vector<std::string> describeNode(const Flame& flame, Flame::Id node, std::optional<double> before);

/// For each node, its total in the baseline's flame; 0 if it is not there.
std::vector<double> totalsBefore(const Flame& flame, const Flame& baseline);

/// From -1 for a node that all but went, to 1 for a new one. It is 0 for a change that sampling could
/// explain.
double strengthOfChange(const Flame& flame, Flame::Id node, double before);

}  // namespace stagescope
