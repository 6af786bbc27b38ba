#include "model/queries/stacks/libraries.h"

#include "model/queries/keyed_sums.h"
#include "model/queries/stacks/frame_groups.h"
#include "model/queries/stacks/stack_views.h"
#include "model/run/columns.h"

namespace stagescope {
namespace {

using Id = Costs::Id;

/// Where a path stands since it last left the user's own code.
struct Place {
    std::string_view library;  // the first that was entered, which answers for those that it uses
    bool isImport = false;
};

Place placeBelow(Place place, const Costs::Frame& frame) {
    if (frame.kind == Costs::FrameKind::OwnCode) return {};
    if (frame.kind == Costs::FrameKind::Collector) return {frame.function};
    if (frame.isImportMachinery()) return place.isImport ? place : Place{.isImport = true};
    if (place.library.empty()) place.library = frame.module.substr(0, frame.module.find('.'));
    return place;
}

struct Sums {
    double all = 0, importing = 0, waiting = 0, working = 0;
    std::map<Id, double> byLine;  // by frame
};

Table libraries(const Scope& scope) {
    const Costs& costs = scope.costs();
    const Metric metric = leadingStackMetric(*scope.run);
    const Costs::Amounts amounts = costs.ownAmounts(metric.name());
    const Costs::Amounts waiting = costs.ownAmounts(metrics::waitingSeconds().name());
    const Costs::Amounts working = costs.ownAmounts(metrics::workingSeconds().name());
    const Costs::Amounts queued = costs.ownAmounts(metrics::queuedSeconds().name());
    const std::vector<Id> ownFrames = innermostOwnFrames(costs);
    std::map<std::string_view, Sums> sums;
    std::vector<Place> places;
    for (Id path = 0; path < amounts.size(); ++path) {
        const Id caller = costs.paths()[path].caller;
        const Place place = places.emplace_back(
            placeBelow(caller == Costs::none ? Place() : places[caller], costs.frameOf(path)));
        if (!amounts[path] || (place.library.empty() && !place.isImport)) continue;
        if (place.library.find("stagescope_recorder") != std::string_view::npos)
            continue;  // that is overhead
        Sums& sum = sums[place.library.empty() ? "(finding modules)" : place.library];
        sum.all += *amounts[path];
        sum.importing += place.isImport ? *amounts[path] - queued[path].value_or(0) : 0;
        sum.working += working[path].value_or(place.isImport ? 0 : *amounts[path]);
        sum.waiting += waiting[path].value_or(0);
        if (ownFrames[path] != Costs::none) sum.byLine[ownFrames[path]] += *amounts[path];
    }

    Column all = wholeColumnOf(metric);
    all.meaning = "In the library, and in those that it uses.";
    all.additive = true;
    const auto part = [&](const std::string& prefix, const std::string& title, const std::string& meaning) {
        Column column = columns::sum(prefix + all.name, title, all.unit, meaning, true);
        column.sampled = all.sampled;
        return column;
    };
    Table table(
        {keyColumn("library", "Library", "A package or a module of the standard library."),
         {"site", "Costliest line", Unit::Text, "The line of your own code that spent most in it."},
         all,
         part("import_", "Import", "The part that went on importing it."),
         part("working_", "Working",
              "The part that went neither on its import nor, if that is known, on waiting or queueing."),
         part("waiting_", "Waiting", "The part in which it was asleep, in I/O or waiting for a lock.")});
    table.sortByDefault(all.name);
    table.linkView = "libraries";
    table.whyEmpty = "No call stack has a library on it.";
    const bool knowsWaiting = costs.total(metrics::waitingSeconds().name()).has_value();
    for (const auto& [library, sum] : sums) {
        const auto line =
            std::ranges::max_element(sum.byLine, {}, [](const auto& entry) { return entry.second; });
        const std::string site = line == sum.byLine.end() ? "" : costs.frames()[line->first].site();
        table.addRow(library, {library, textOrNothing(site), cellOf(sum.all, all.unit),
                               cellOf(sum.importing, all.unit), cellOf(sum.working, all.unit),
                               knowsWaiting ? cellOf(sum.waiting, all.unit) : Cell()});
    }
    return table;
}

}  // namespace

View librariesView() {
    View view{.name = "libraries",
              .title = "Libraries",
              .build = libraries,
              .needs = &topics::stacks,
              .leading = wholeColumnNames(),
              .diffed = wholeColumnNames(),
              .isInDiffReport = false};
    view.diffed.emplace_back("import_seconds");
    return view;
}

}  // namespace stagescope
