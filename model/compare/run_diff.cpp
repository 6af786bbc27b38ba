#include "model/compare/run_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/compare/output_diff.h"
#include "model/compare/pairing.h"
#include "model/compare/queued_time.h"
#include "model/compare/repeated_stages.h"
#include "model/run/completeness.h"

namespace stagescope {
namespace {

Column variant(Column column, std::string_view suffix, const std::string& title) {
    column.name += suffix;
    column.title = title;
    column.bar = column.additive = false;
    return column;
}

/// The stages of both runs in which one of these was measured on one side only. Their rows would look new or
/// gone.
KeySet measuredOnOneSide(const RunDiff& diff, const std::function<bool(const Topic*)>& matters) {
    const auto after = diff.after.topicsByStage();
    KeySet stages;
    for (const auto& [stage, topics] : diff.before.topicsByStage()) {
        if (!after.contains(stage)) continue;
        std::vector<const Topic*> unshared;
        std::ranges::set_symmetric_difference(topics, after.at(stage), std::back_inserter(unshared));
        if (std::ranges::any_of(unshared, matters)) stages.emplace(stage);
    }
    return stages;
}

Table sideOf(const RunDiff& diff, const View& view, const Scope& scope, double MeasuredChange::* side) {
    return view.name == "stages" ? withRepeats(view.build(scope), diff, side) : view.build(scope);
}

std::vector<Column> columnsOfStagesAlone() {
    const auto speed = [](const char* name, const char* title, const char* meaning) {
        return Column{.name = name, .title = title, .unit = Unit::Ratio, .meaning = meaning, .detail = true};
    };
    return {{.name = "judged_by",
             .title = "Judged by",
             .meaning = "The figure that the verdict speaks of.",
             .detail = true},
            speed("speedup", "Speed-up", "How many times as fast the repeats were."),
            speed("speedup_low", "At least", "The lower end of its 95 % confidence interval."),
            speed("speedup_high", "At most", "The upper end of that interval.")};
}

/// A column that is compared, and its place in each table that has it.
struct Figure {
    Column column;
    std::optional<std::size_t> before, after;
};

class DiffBuilder {
public:
    DiffBuilder(const RunDiff& diff, const View& view)
        : diff_(diff),
          before_(sideOf(diff, view, diff.before, &MeasuredChange::before)),
          after_(sideOf(diff, view, diff.after, &MeasuredChange::after)),
          rowsAreStages_(view.name == "stages"),
          hasLines_(view.lines.leadsKey()),
          unevenStages_(measuredOnOneSide(
              diff,
              [&](const Topic* topic) { return rowsAreStages_ ? !topic->isOptional : topic == view.needs; })),
          lacksFigures_(diff.lacksFigures() || (!rowsAreStages_ && !unevenStages_.empty())),
          queuedBefore_(diff.before),
          queuedAfter_(diff.after),
          pairs_(pairRows(diff, view, before_, after_)) {
        // Only a run with several libraries has a column for them.
        const bool onlyBefore = before_.findColumn("library") && !after_.findColumn("library");
        for (const Column& column : (onlyBefore ? before_ : after_).columns()) {
            if (column.key)
                keys_.push_back({.column = column,
                                 .before = before_.findColumn(column.name),
                                 .after = after_.findColumn(column.name)});
        }
        for (const std::string& name : view.diffed) addFigure(name);
        chooseMainFigure();
        if (rowsAreStages_ && findFigure("elapsed_seconds")) compareRepeats();
    }

    Table build() && {
        sortPairs();
        Table table(heading());
        table.linkView = after_.linkView;
        table.whyEmpty = after_.whyEmpty;
        std::vector<RowIndex> placesBefore(before_.rowCount());
        std::vector<RowIndex> placesAfter(after_.rowCount());
        for (const RowPair& pair : pairs_) {
            std::optional<RowIndex> parent =
                pair.after ? after_.parent(*pair.after) : before_.parent(*pair.before);
            if (parent) parent = (pair.after ? placesAfter : placesBefore)[*parent];
            const std::string key = pair.after ? std::string(after_.key(*pair.after))
                                               : rowKey({"", "gone", before_.key(*pair.before)});
            const RowIndex row = table.addRow(key, cellsOf(pair), parent);
            if (pair.before) placesBefore[*pair.before] = row;
            if (pair.after) placesAfter[*pair.after] = row;
        }
        return table;
    }

    [[nodiscard]] EvidenceByStage evidenceByKey() const {
        EvidenceByStage all;
        for (const RowPair& pair : pairs_) {
            if (pair.before && pair.after) all.emplace(after_.key(*pair.after), evidenceOf(pair));
        }
        return all;
    }

private:
    void addFigure(const std::string& name) {
        Figure figure{.before = before_.findColumn(name), .after = after_.findColumn(name)};
        if (!figure.before && !figure.after) return;
        figure.column = figure.after ? after_.columns()[*figure.after] : before_.columns()[*figure.before];
        if (figure.before && before_.columns()[*figure.before].sampled)
            figure.column = before_.columns()[*figure.before];
        if (!rowsAreStages_ || name == "seconds" || isEverKnown(figure)) figures_.push_back(figure);
    }

    [[nodiscard]] bool isEverKnown(const Figure& figure) const {
        return std::ranges::any_of(pairs_, [&](const RowPair& pair) {
            return !isAbsent(was(pair, figure)) || !isAbsent(is(pair, figure));
        });
    }

    /// Rows are ranked and judged by `seconds`; failing that by another time, or else by whatever they have.
    void chooseMainFigure() {
        const auto best = std::ranges::min_element(figures_, {}, [&](const Figure& figure) {
            return std::tuple(!isEverKnown(figure), figure.column.name != "seconds",
                              figure.column.unit != Unit::Seconds);
        });
        main_ = best == figures_.end() ? Figure() : *best;
        for (const Metric& metric : rowsAreStages_ ? diff_.metrics() : std::vector<Metric>()) {
            if (metric.isSteady && findFigure(metric.name())) steady_ = *findFigure(metric.name());
        }
    }

    void compareRepeats() {
        for (RowIndex row = 0; row < after_.rowCount(); ++row) {
            const MeasuredChanges changes = changesOfStage(diff_, after_.key(row));
            if (changes.contains("elapsed_seconds")) repeatedTimes_[row] = changes.at("elapsed_seconds");
        }
    }

    /// In a tree, a row must come after its parent.
    void sortPairs() {
        if (!after_.defaultSort.column && !before_.defaultSort.column) return;
        std::ranges::stable_sort(pairs_, {}, [&](const RowPair& pair) {
            return std::pair(pair.after ? after_.depth(*pair.after) : before_.depth(*pair.before),
                             -std::abs(growth(pair, main_)));
        });
    }

    [[nodiscard]] std::vector<Column> heading() const {
        std::vector<Column> columns;
        std::ranges::transform(keys_, std::back_inserter(columns), &Figure::column);
        if (hasLines_) {
            const Column line = columns.front();
            columns.front() = variant(line, "_after", "Line after");
            columns.insert(columns.begin(), variant(line, "_before", "Line before"));
        }
        columns.push_back({"verdict", "Verdict", Unit::Text,
                           "Unconfirmed: times vary from run to run, and neither repeats nor counts bear "
                           "this change out."});
        for (const Figure& figure : figures_) addColumnsOf(figure, columns);
        if (hasLines_)
            columns.push_back(
                {"matched_by", "Matched by", Unit::Text,
                 "Source: a line diff. Sequence: inferred from the order of methods and counts."});
        if (rowsAreStages_) std::ranges::copy(columnsOfStagesAlone(), std::back_inserter(columns));
        return columns;
    }

    void addColumnsOf(const Figure& figure, std::vector<Column>& columns) const {
        const Column& column = figure.column;
        const bool isMain = column.name == main_.column.name;
        const bool staysWhole = isMain || column.name == "elapsed_seconds" || &figure == &figures_.front();
        // The stages' many figures do not fit a screen; the verdict and the summary cover the rest.
        const bool isPercentOnly = column.detail || (figures_.size() > 3 && !staysWhole);
        Column before = variant(column, "_before", column.title + " before");
        Column after = variant(column, "_after", column.title + " after");
        before.detail = after.detail = isPercentOnly;
        Column change = variant(column, "_change", column.title + " change");
        change.meaning = column.title + " after, minus before.";
        change.change = change.bar = true;
        change.detail = !isMain || isPercentOnly;
        columns.insert(columns.end(), {before,
                                       after,
                                       change,
                                       {.name = column.name + "_percent",
                                        .title = column.title + " change %",
                                        .unit = Unit::Percent,
                                        .meaning = "The change as a percentage of the row's baseline.",
                                        .change = true,
                                        .detail = column.detail && (column.sampled || !rowsAreStages_)}});
    }

    [[nodiscard]] Cell was(const RowPair& pair, const Figure& figure) const {
        return pair.before && figure.before ? before_.at(*pair.before, *figure.before) : Cell();
    }
    [[nodiscard]] Cell is(const RowPair& pair, const Figure& figure) const {
        return pair.after && figure.after ? after_.at(*pair.after, *figure.after) : Cell();
    }
    [[nodiscard]] bool isInBoth(const RowPair& pair, const Figure& figure) const {
        return !isAbsent(was(pair, figure)) && !isAbsent(is(pair, figure));
    }
    [[nodiscard]] double growth(const RowPair& pair, const Figure& figure) const {
        return numberOf(is(pair, figure)) - numberOf(was(pair, figure));
    }

    [[nodiscard]] bool lacksFigures(const RowPair& pair) const {
        if (!lacksFigures_ || !rowsAreStages_) return lacksFigures_;
        return diff_.lacksFigures(
            std::string(pair.after ? after_.key(*pair.after) : before_.key(*pair.before)));
    }

    /// The largest change of any exact count, as a share of its baseline; none if nothing was counted.
    [[nodiscard]] std::optional<double> recount(const RowPair& pair) const {
        std::optional<double> largest;
        for (const Figure& figure : figures_) {
            const Column& column = figure.column;
            if (column.unit != Unit::Seconds && !column.sampled && !column.varies && isInBoth(pair, figure))
                largest = std::max(largest.value_or(0), std::abs(growth(pair, figure)) /
                                                            std::max(1.0, numberOf(was(pair, figure))));
        }
        return largest;
    }

    [[nodiscard]] const Figure* findFigure(std::string_view name) const {
        const auto found =
            std::ranges::find(figures_, name, [](const Figure& one) { return one.column.name; });
        return found == figures_.end() ? nullptr : &*found;
    }

    [[nodiscard]] std::optional<MeasuredChange> repeatedTime(const RowPair& pair) const {
        const auto found = pair.after ? repeatedTimes_.find(*pair.after) : repeatedTimes_.end();
        return found == repeatedTimes_.end() ? std::nullopt : std::optional(found->second);
    }

    /// Whether the samples show that work went into or out of this figure, and not away.
    [[nodiscard]] bool onlyMoved(const RowPair& pair, const Figure& part) const {
        const Figure* working = findFigure("working_seconds");
        return working && isInBoth(pair, *working) && growth(pair, *working) / growth(pair, part) < 0.5;
    }

    /// A figure that both sides have. A stage whose counts changed, and whose time changed by less than
    /// starting Python can, is judged by a steadier part of that time.
    [[nodiscard]] const Figure& judgedFigure(const RowPair& pair) const {
        if (repeatedTime(pair)) return *findFigure("elapsed_seconds");
        if (steady_ && recount(pair) > 0 && std::abs(growth(pair, main_)) < slightSeconds &&
            numberOf(was(pair, *steady_)) > 0 && isInBoth(pair, *steady_) && !onlyMoved(pair, *steady_))
            return *steady_;
        const auto shared =
            std::ranges::find_if(figures_, [&](const Figure& figure) { return isInBoth(pair, figure); });
        return isInBoth(pair, main_) || shared == figures_.end() ? main_ : *shared;
    }

    [[nodiscard]] Evidence evidenceOf(const RowPair& pair) const {
        const Figure& judged = judgedFigure(pair);
        Evidence evidence{.before = numberOf(was(pair, judged)),
                          .after = numberOf(is(pair, judged)),
                          .isTime = judged.column.unit == Unit::Seconds,
                          .isStage = rowsAreStages_,
                          .recount = recount(pair),
                          .repeats = repeatedTime(pair)};
        const Figure* cpu = findFigure("cpu_seconds");
        const Figure* waiting = findFigure("waiting_seconds");
        if (&judged == &main_ && cpu && waiting && isInBoth(pair, *cpu) && isInBoth(pair, *waiting))
            evidence.ownChange = growth(pair, *cpu) + growth(pair, *waiting);
        if (evidence.ownChange) return evidence;
        evidence.queuedBefore = queuedBefore_.shareFor(before_, pair.before);
        evidence.queuedAfter = queuedAfter_.shareFor(after_, pair.after);
        return evidence;
    }

    [[nodiscard]] std::string_view verdictOf(const RowPair& pair) const {
        if (lacksFigures(pair)) return verdict::incomplete;
        if (pair.unsampledSite) return evidenceOf(pair).verdict();
        if (!pair.before) return verdict::added;
        if (!pair.after) return verdict::gone;
        if (!isInBoth(pair, judgedFigure(pair)) ||
            (rowsAreStages_ && unevenStages_.contains(after_.key(*pair.after))))
            return verdict::incomplete;
        return evidenceOf(pair).verdict();
    }

    [[nodiscard]] std::vector<Cell> cellsOf(const RowPair& pair) const {
        std::vector<Cell> cells;
        for (const Figure& key : keys_) {
            if (hasLines_ && cells.empty()) {
                cells = {was(pair, key), is(pair, key)};
                if (pair.unsampledSite) cells[pair.before ? 1 : 0] = *pair.unsampledSite;
            } else {
                cells.push_back(pair.after && key.after ? is(pair, key) : was(pair, key));
            }
        }
        cells.emplace_back(verdictOf(pair));
        for (const Figure& figure : figures_) {
            const Cell before = was(pair, figure);
            const Cell after = is(pair, figure);
            // A row that a complete run lacks did no work. A figure that was not measured is not zero.
            const bool comparable = (pair.before ? !isAbsent(before) : !lacksFigures(pair)) &&
                                    (pair.after ? !isAbsent(after) : !lacksFigures(pair));
            cells.insert(cells.end(),
                         {before, after, comparable ? difference(before, after) : Cell(),
                          comparable ? quotient(100 * growth(pair, figure), numberOf(before)) : Cell()});
        }
        if (pair.bySource) cells.emplace_back(*pair.bySource ? "source" : "sequence");
        if (rowsAreStages_) cells.emplace_back(judgedFigure(pair).column.name);
        if (const auto time = repeatedTime(pair))
            cells.insert(cells.end(), {time->before / time->after, 1 / time->high, 1 / time->low});
        return cells;
    }

    const RunDiff& diff_;
    const Table before_;
    const Table after_;
    const bool rowsAreStages_;
    const bool hasLines_;
    const KeySet unevenStages_;
    const bool lacksFigures_;
    const QueuedTime queuedBefore_, queuedAfter_;
    std::vector<RowPair> pairs_;
    std::vector<Figure> keys_;
    std::vector<Figure> figures_;
    Figure main_;
    std::optional<Figure> steady_;
    std::map<RowIndex, MeasuredChange> repeatedTimes_;  // by row of the later run
};

}  // namespace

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
    return DiffBuilder(*this, findView(view)).build();
}

EvidenceByStage RunDiff::evidenceOfStages() const {
    return DiffBuilder(*this, findView("stages")).evidenceByKey();
}

}  // namespace stagescope
