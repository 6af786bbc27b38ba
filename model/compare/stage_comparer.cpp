#include "model/compare/stage_comparer.h"

#include <cmath>

#include "model/compare/repeated_stages.h"

namespace stagescope {

StageComparer::StageComparer(const RunDiff& diff)
    : Comparer(diff, findView("stages"),
               withRepeats(findView("stages").build(diff.before), diff, &MeasuredChange::before),
               withRepeats(findView("stages").build(diff.after), diff, &MeasuredChange::after)),
      diff_(diff),
      anyLacksFigures_(diff.lacksFigures()),
      unevenStages_(measuredOnOneSide(diff, [](const Topic* topic) { return !topic->isOptional; })) {
    std::erase_if(figures, [&](const Figure& figure) {
        return figure.column.name != "seconds" && !isEverKnown(figure);
    });
    for (const Metric& metric : diff.metrics()) {
        if (metric.isSteady && findFigure(metric.name())) steady_ = *findFigure(metric.name());
    }
    for (RowIndex row = 0; findFigure("elapsed_seconds") && row < after.rowCount(); ++row) {
        const MeasuredChanges changes = changesOfStage(diff, after.key(row));
        if (changes.contains("elapsed_seconds")) repeatedTimes_[row] = changes.at("elapsed_seconds");
    }
}

std::optional<MeasuredChange> StageComparer::repeatedTime(const RowPair& pair) const {
    const auto found = pair.after ? repeatedTimes_.find(*pair.after) : repeatedTimes_.end();
    return found == repeatedTimes_.end() ? std::nullopt : std::optional(found->second);
}

/// Whether the samples show that work went into or out of this figure, and not away.
bool StageComparer::onlyMoved(const RowPair& pair, const Figure& part) const {
    const Figure* working = findFigure("working_seconds");
    return working && isInBoth(pair, *working) && growth(pair, *working) / growth(pair, part) < 0.5;
}

/// A stage whose counts changed, and whose time changed by less than starting Python can, is judged by a
/// steadier part of that time.
const Comparer::Figure& StageComparer::judgedFigure(const RowPair& pair) const {
    if (repeatedTime(pair)) return *findFigure("elapsed_seconds");
    if (steady_ && recount(pair) > 0 && std::abs(growth(pair, main)) < slightSeconds &&
        numberOf(was(pair, *steady_)) > 0 && isInBoth(pair, *steady_) && !onlyMoved(pair, *steady_))
        return *steady_;
    return Comparer::judgedFigure(pair);
}

bool StageComparer::lacksFigures(const RowPair& pair) const {
    return anyLacksFigures_ && diff_.lacksFigures(std::string(keyOf(pair)));
}

bool StageComparer::wasMeasuredAlike(const RowPair& pair) const {
    return !unevenStages_.contains(keyOf(pair));
}

Evidence StageComparer::evidenceOf(const RowPair& pair) const {
    Evidence evidence = Comparer::evidenceOf(pair);
    evidence.isStage = true;
    return evidence;
}

}  // namespace stagescope
