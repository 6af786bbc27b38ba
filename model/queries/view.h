// A view: a named table of a run, and what pages and commands may do with it.
#pragma once

#include "model/run/scope.h"

namespace stagescope {

class Sources;

/// Another arrangement of a view's rows, under a row for each group.
struct Grouping {
    std::string_view name;
    Table (*build)(const Scope& scope, const std::shared_ptr<Sources>& sources);
};

/// For a view whose keys are a line of code and a name. Edits move lines, so a diff must match them.
struct LineMatching {
    std::string_view view;  // the one whose rows are aligned; empty for a view that has no lines

    /// The name that a row has in that view, if it is not its own. Empty matches any row of the line.
    std::string (*nameThere)(std::string_view name) = nullptr;

    /// Instead: any name of a key may be a line or a chain of them, and each is followed through `view`.
    bool isAnywhereInKey = false;

    /// Instead: a key is a function, its module and its first line.
    bool endsInFirstLine = false;

    [[nodiscard]] bool leadsKey() const { return !view.empty() && !isAnywhereInKey; }
};

inline constexpr LineMatching linesAnywhere{.view = "lines", .isAnywhereInKey = true};

struct View {
    std::string_view name;
    std::string_view title;
    Table (*build)(const Scope&);
    const Topic* needs = nullptr;

    /// A comparison of stages starts with the first of these columns that is there. With none, there can be
    /// none.
    std::vector<std::string> leading;
    std::vector<std::string> diffed;  // the columns that a comparison of runs shows, of those that are there
    LineMatching lines;
    std::vector<Grouping> groupings;
    bool isTree = false;
    bool isInRunReport = true,
         isInDiffReport = true;  // a tree is in neither, as a few of its rows say little

    [[nodiscard]] bool appliesTo(const Run& run) const { return !needs || run.has(*needs); }
};

}  // namespace stagescope
