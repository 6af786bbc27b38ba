#include "model/compare/comparer.h"

#include <algorithm>
#include <cmath>

namespace stagescope {

Comparer::Comparer(const RunDiff& diff, const View& view)
    : Comparer(diff, view, view.build(diff.before), view.build(diff.after)) {}

Comparer::Comparer(const RunDiff& diff, const View& view, Table earlier, Table later)
    : before(std::move(earlier)),
      after(std::move(later)),
      pairs(pairRows(diff, view, before, after)),
      lacksFigures_(
          diff.lacksFigures() ||
          !measuredOnOneSide(diff, [&](const Topic* topic) { return topic == view.needs; }).empty()),
      queuedBefore_(diff.before),
      queuedAfter_(diff.after) {
    for (const std::string& name : view.diffed) {
        Figure figure{.before = before.findColumn(name), .after = after.findColumn(name)};
        if (!figure.before && !figure.after) continue;
        figure.column = figure.after ? after.columns()[*figure.after] : before.columns()[*figure.before];
        if (figure.before && before.columns()[*figure.before].sampled)
            figure.column = before.columns()[*figure.before];
        figures.push_back(figure);
    }
    // Rows are ranked and judged by `seconds`; failing that by another time, or else by whatever they have.
    const auto best = std::ranges::min_element(figures, {}, [&](const Figure& figure) {
        return std::tuple(!isEverKnown(figure), figure.column.name != "seconds",
                          figure.column.unit != Unit::Seconds);
    });
    if (best != figures.end()) main = *best;
    if (!after.defaultSort.column && !before.defaultSort.column) return;
    // In a tree, a row must come after its parent.
    std::ranges::stable_sort(pairs, {}, [&](const RowPair& pair) {
        return std::pair(pair.after ? after.depth(*pair.after) : before.depth(*pair.before),
                         -std::abs(growth(pair, main)));
    });
}

KeySet Comparer::measuredOnOneSide(const RunDiff& diff, const std::function<bool(const Topic*)>& matters) {
    const auto later = diff.after.topicsByStage();
    KeySet stages;
    for (const auto& [stage, topics] : diff.before.topicsByStage()) {
        if (!later.contains(stage)) continue;
        std::vector<const Topic*> unshared;
        std::ranges::set_symmetric_difference(topics, later.at(stage), std::back_inserter(unshared));
        if (std::ranges::any_of(unshared, matters)) stages.emplace(stage);
    }
    return stages;
}

Comparison Comparer::comparison() const {
    Comparison all;
    std::ranges::transform(figures, std::back_inserter(all.figures), &Figure::column);
    for (const RowPair& pair : pairs) {
        Comparison::Row& row =
            all.rows.emplace_back(Comparison::Row{std::string(keyOf(pair)), verdictOf(pair)});
        for (const Figure& figure : figures) {
            if (figure.column.name == judgedFigure(pair).column.name) row.judgedBy = row.changes.size();
            row.changes.push_back(changeOf(pair, figure));
        }
        if (pair.before && pair.after) row.evidence = evidenceOf(pair);
    }
    return all;
}

Cell Comparer::was(const RowPair& pair, const Figure& figure) const {
    return pair.before && figure.before ? before.at(*pair.before, *figure.before) : Cell();
}

Cell Comparer::is(const RowPair& pair, const Figure& figure) const {
    return pair.after && figure.after ? after.at(*pair.after, *figure.after) : Cell();
}

FigureChange Comparer::changeOf(const RowPair& pair, const Figure& figure) const {
    FigureChange change{was(pair, figure), is(pair, figure)};
    change.isComparable = (pair.before ? !isAbsent(change.before) : !lacksFigures(pair)) &&
                          (pair.after ? !isAbsent(change.after) : !lacksFigures(pair));
    return change;
}

double Comparer::growth(const RowPair& pair, const Figure& figure) const {
    return numberOf(is(pair, figure)) - numberOf(was(pair, figure));
}

std::string_view Comparer::keyOf(const RowPair& pair) const {
    return pair.after ? after.key(*pair.after) : before.key(*pair.before);
}

const Comparer::Figure* Comparer::findFigure(std::string_view name) const {
    const auto found = std::ranges::find(figures, name, [](const Figure& one) { return one.column.name; });
    return found == figures.end() ? nullptr : &*found;
}

bool Comparer::isEverKnown(const Figure& figure) const {
    return std::ranges::any_of(pairs, [&](const RowPair& pair) {
        return !isAbsent(was(pair, figure)) || !isAbsent(is(pair, figure));
    });
}

bool Comparer::isInBoth(const RowPair& pair, const Figure& figure) const {
    return !isAbsent(was(pair, figure)) && !isAbsent(is(pair, figure));
}

std::optional<double> Comparer::recount(const RowPair& pair) const {
    std::optional<double> largest;
    for (const Figure& figure : figures) {
        const Column& column = figure.column;
        if (column.unit != Unit::Seconds && !column.sampled && !column.varies && isInBoth(pair, figure))
            largest = std::max(largest.value_or(0),
                               std::abs(growth(pair, figure)) / std::max(1.0, numberOf(was(pair, figure))));
    }
    return largest;
}

const Comparer::Figure& Comparer::judgedFigure(const RowPair& pair) const {
    const auto shared =
        std::ranges::find_if(figures, [&](const Figure& figure) { return isInBoth(pair, figure); });
    return isInBoth(pair, main) || shared == figures.end() ? main : *shared;
}

Evidence Comparer::evidenceOf(const RowPair& pair) const {
    const Figure& judged = judgedFigure(pair);
    Evidence evidence{.before = numberOf(was(pair, judged)),
                      .after = numberOf(is(pair, judged)),
                      .isTime = judged.column.unit == Unit::Seconds,
                      .recount = recount(pair),
                      .repeats = repeatedTime(pair)};
    const Figure* cpu = findFigure("cpu_seconds");
    const Figure* waiting = findFigure("waiting_seconds");
    if (&judged == &main && cpu && waiting && isInBoth(pair, *cpu) && isInBoth(pair, *waiting))
        evidence.ownChange = growth(pair, *cpu) + growth(pair, *waiting);
    if (evidence.ownChange) return evidence;
    evidence.queuedBefore = queuedBefore_.shareFor(before, pair.before);
    evidence.queuedAfter = queuedAfter_.shareFor(after, pair.after);
    return evidence;
}

std::string_view Comparer::verdictOf(const RowPair& pair) const {
    if (lacksFigures(pair)) return verdict::incomplete;
    if (pair.unsampledSite) return evidenceOf(pair).verdict();
    if (!pair.before) return verdict::added;
    if (!pair.after) return verdict::gone;
    if (!isInBoth(pair, judgedFigure(pair)) || !wasMeasuredAlike(pair)) return verdict::incomplete;
    return evidenceOf(pair).verdict();
}

}  // namespace stagescope
