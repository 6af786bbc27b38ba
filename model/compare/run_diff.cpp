#include "model/compare/run_diff.h"

#include <fmt/core.h>

#include <algorithm>

#include "model/compare/diff_table.h"
#include "model/compare/output_diff.h"
#include "model/run/completeness.h"

namespace stagescope {

std::vector<Metric> RunDiff::metrics() const {
    std::vector<Metric> all;
    for (const auto* list : {&before.run->metrics, &after.run->metrics, &metrics::ofAnyRun()}) {
        for (const Metric& metric : *list) {
            if (std::ranges::find(all, metric.name(), &Metric::name) == all.end()) all.push_back(metric);
        }
    }
    return all;
}

std::vector<const View*> diffableViews(const Run& before, const Run& after) {
    std::vector<const View*> views;
    for (const View& view : allViews()) {
        if (!view.diffed.empty() && (view.appliesTo(before) || view.appliesTo(after))) views.push_back(&view);
    }
    return views;
}

bool RunDiff::lacksFigures(const std::optional<std::string>& stage) const {
    const std::optional<std::string>& wanted = stage ? stage : after.selection.stage;
    const bool leavesOut =
        !after.selection.unticked.empty() &&
        after.processes.size() < Scope::of(after.run, {after.selection.stage}).processes.size();
    return leavesOut || !gapsOf(*before.run, wanted).empty() || !gapsOf(*after.run, wanted).empty();
}

Table RunDiff::table(std::string_view view) const {
    if (findView(view).diffed.empty())
        throw UsageError(fmt::format("The view '{}' cannot be compared between runs.", view));
    if (view == "outputs") return OutputDiff::of(*this).table;  // these have hashes, and no figures that grow
    if (view == "stages") return diffTableOfStages(StageComparer(*this));
    return diffTable(Comparer(*this, findView(view)), findView(view));
}

Comparison RunDiff::rowsOf(std::string_view view) const {
    return Comparer(*this, findView(view)).comparison();
}

Comparison RunDiff::stages() const {
    return StageComparer(*this).comparison();
}

}  // namespace stagescope
