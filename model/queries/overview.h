// What a summary of a run shows, and where each of its figures leads.
#pragma once

#include "model/queries/view.h"

namespace stagescope {

struct Headline {
    Column column;
    std::string figure;  // as it is shown, with ≤ or ≥ if it is only a bound
    std::string_view page;
};

std::vector<Headline> headlinesOf(const Scope& scope);

/// The stages, with the few columns that say most.
Table stageSummary(const Scope& scope);

/// Each stage's elapsed time and its parts, to be plotted.
Table elapsedTimes(const Scope& scope);

/// Whether the figures of elapsedTimes() add up to the elapsed time. Time in Daf and time in I/O overlap.
bool elapsedTimesStack(const Run& run);

/// The costliest rows of a view.
struct TopList {
    std::string_view name, title, view;
    std::vector<std::string> columns;
    std::vector<const Topic*> givesWayTo;   // there is no room for it in a run that has one of these
    const Topic* needs = nullptr;           // beyond what its view does
    Table (*rows)(const Scope&) = nullptr;  // if they are not the view's

    [[nodiscard]] bool isShownFor(const Run& run) const;
    [[nodiscard]] Table build(const Scope& scope, std::string_view filter, std::size_t count) const;
};

const std::vector<TopList>& topLists();

/// The page to which a stage leads from the summary.
std::string_view firstPageOf(const Run& run);

/// The costliest rows of one process, from the first of the lists that it has figures for.
Table costliestOfProcess(const Scope& scope, std::string_view process);

/// Such as "profile_run · 4 stages · 6 processes · 1,453 calls".
std::string summaryLine(const Scope& scope);

}  // namespace stagescope
