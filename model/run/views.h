#pragma once

#include "model/run/scope.h"

namespace stagescope {

/// A named table of a run. Pages, `show`, comparisons and exports all start from this one list.
struct View {
    std::string_view name;
    std::string_view title;
    Table (*build)(const Scope&);
    bool (*appliesTo)(const Run&);
    std::string_view
        metric;  // the column that a comparison of stages starts with; empty if there can be none
    std::vector<std::string_view> diffed;  // the columns that a comparison of runs shows
};

bool hasProfiles(const Run& run);
bool hasTraces(const Run& run);

/// One row: the headline figures of whatever the run has.
Table totalsTable(const Scope& scope);

/// Each stage's elapsed time and its parts, to be plotted. Without traces the parts add up to it.
Table elapsedTimesTable(const Scope& scope);

const std::vector<View>& allViews();

/// Throws UsageError, naming the views there are.
const View& findView(std::string_view name);

}  // namespace stagescope
