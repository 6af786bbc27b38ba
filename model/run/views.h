#pragma once

#include "model/run/scope.h"

namespace stagescope {

/// A named table of a run. Pages, `show`, comparisons and exports all start from this one list.
struct View {
    std::string_view name;
    std::string_view title;
    Table (*build)(const Scope&);
    std::string_view metric;  // the column that comparisons start with; empty if it has none to compare
};

const std::vector<View>& allViews();

/// Throws UsageError, naming the views there are.
const View& findView(std::string_view name);

}  // namespace stagescope
