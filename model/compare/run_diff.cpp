#include "model/compare/run_diff.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "model/base/text.h"
#include "model/compare/site_matching.h"
#include "model/daffodil/spelling.h"
#include "model/run/completeness.h"
#include "model/table/join.h"

namespace stagescope {
namespace {

constexpr double slightShare = 0.05;

struct Pair {
    std::optional<RowIndex> before, after;
    std::optional<bool> bySource;
};

/// Says which row of the later run a row of the baseline became.
class Pairing {
public:
    Pairing(const RunDiff& diff, bool hasLines) {
        if (!hasLines) return;
        // All stages, so that narrowing to one does not change what is paired.
        sites_ = matchSites(Scope::of(diff.before.run).profile, *diff.sourcesBefore,
                            Scope::of(diff.after.run).profile, *diff.sourcesAfter);
    }

    [[nodiscard]] std::vector<Pair> pairs(const Table& before, const Table& after) const {
        TextMap<RowIndex> waiting;
        for (RowIndex row = 0; row < after.rowCount(); ++row) waiting[after.key(row)] = row;
        std::vector<Pair> pairs;
        for (RowIndex row = 0; row < before.rowCount(); ++row) {
            Pair& pair = pairs.emplace_back(Pair{row});
            const SiteMatch* match = sites_ ? matchOf(before.key(row)) : nullptr;
            if (sites_ && !match) continue;
            const auto later = waiting.find(match ? rowKey({match->siteAfter, keyNames(before.key(row))[1]})
                                                  : before.key(row));
            if (later == waiting.end()) continue;
            pair.after = later->second;
            if (match) pair.bySource = match->bySource;
            waiting.erase(later);
        }
        for (RowIndex row = 0; row < after.rowCount(); ++row) {
            if (waiting.contains(after.key(row))) pairs.push_back({{}, row});
        }
        return pairs;
    }

private:
    [[nodiscard]] const SiteMatch* matchOf(std::string_view key) const {
        const auto names = keyNames(key);
        const bool hasMethod = !names[1].starts_with('(');  // tables made before profiling have only a line
        const std::string wanted = rowKey({names[0], hasMethod ? daffodil::methodOfHow(names[1]) : ""});
        const auto match = sites_->lower_bound(wanted);
        const bool found =
            match != sites_->end() && (hasMethod ? match->first == wanted : match->first.starts_with(wanted));
        return found ? &match->second : nullptr;
    }

    std::optional<SiteMatches> sites_;
};

Column variant(Column column, std::string_view suffix, const std::string& title) {
    column.name += suffix;
    column.title = title;
    column.bar = column.additive = false;
    return column;
}

/// Whether a stage of both runs has the view's kind of file in only one, as when just one was traced. Its
/// rows would look new or gone.
bool isMeasuredOnOneSide(const RunDiff& diff, const View& view) {
    if (view.name == "stages") return false;
    const auto stagesOf = [&](const Scope& scope) {
        std::map<std::string_view, bool> measured;
        const bool ofTraces = view.appliesTo == hasTraces;
        for (const NameId stage : scope.profile.stages) measured[scope.profile.name(stage)] |= !ofTraces;
        for (const auto& slice : scope.io.slices) measured[slice.part->stage] |= ofTraces;
        return measured;
    };
    const auto after = stagesOf(diff.after);
    return std::ranges::any_of(stagesOf(diff.before), [&](const auto& stage) {
        return after.contains(stage.first) && after.at(stage.first) != stage.second;
    });
}

class DiffBuilder {
public:
    DiffBuilder(const RunDiff& diff, const View& view)
        : diff_(diff),
          before_(view.build(diff.before)),
          after_(view.build(diff.after)),
          rowsAreStages_(view.name == "stages"),
          lacksFigures_(diff.lacksFigures() || isMeasuredOnOneSide(diff, view)) {
        if (rowsAreStages_) {
            // One run may have traces and the other none; both get the columns of both.
            after_ = joinTables(after_, subtable(before_, {}));
            before_ = joinTables(subtable(after_, {}), before_);
        }
        const auto& columns = after_.columns();
        hasLines_ = columns.front().name == "site" || columns.front().name == "created_at";
        for (std::size_t i = 0; i < columns.size(); ++i) {
            if (columns[i].key) keys_.push_back(i);
        }
        for (const std::string_view name : view.diffed) {
            const bool inEither = anyFigure(before_, name) || anyFigure(after_, name);
            if (inEither || (after_.findColumn(name) && !rowsAreStages_) || name == "seconds")
                figures_.push_back(after_.column(name));
        }
        pairs_ = Pairing(diff, hasLines_).pairs(before_, after_);
    }

    Table build() && {
        const std::size_t time = after_.column("seconds");
        if (!after_.defaultSort.column) {
            std::stable_partition(pairs_.begin(), pairs_.end(), [](const Pair& pair) { return pair.before; });
        } else {
            std::stable_sort(pairs_.begin(), pairs_.end(), [&](const Pair& a, const Pair& b) {
                return std::abs(growth(a, time)) > std::abs(growth(b, time));
            });
        }
        Table table(heading());
        table.linkView = after_.linkView;
        table.whyEmpty = after_.whyEmpty;
        for (const Pair& pair : pairs_) {
            table.addRow(pair.after ? std::string(after_.key(*pair.after))
                                    : rowKey({"", "gone", before_.key(*pair.before)}),
                         cellsOf(pair));
        }
        return table;
    }

private:
    static bool anyFigure(const Table& table, std::string_view name) {
        const auto column = table.findColumn(name);
        for (RowIndex row = 0; column && row < table.rowCount(); ++row) {
            if (!isAbsent(table.at(row, *column))) return true;
        }
        return false;
    }

    [[nodiscard]] std::vector<Column> heading() const {
        std::vector<Column> columns;
        for (const std::size_t i : keys_) {
            const Column& column = after_.columns()[i];
            if (hasLines_ && i == 0) columns.push_back(variant(column, "_before", "Line before"));
            columns.push_back(hasLines_ && i == 0 ? variant(column, "_after", "Line after") : column);
        }
        columns.push_back(
            {"verdict", "Verdict", Unit::Text,
             "Counts are exact and times are noisy, so a change in time with equal counts is unconfirmed."});
        for (const std::size_t i : figures_) {
            const Column& column = after_.columns()[i];
            const bool isMainTime = column.name == "seconds";
            const bool staysWhole = isMainTime || column.name == "elapsed_seconds" || i == figures_.front();
            columns.push_back(variant(column, "_before", column.title + " before"));
            columns.push_back(variant(column, "_after", "after"));
            Column change = variant(column, "_change", "Change");
            change.meaning = column.title + " after, minus before.";
            change.change = change.bar = true;
            change.detail = !isMainTime;
            columns.push_back(change);
            columns.push_back({.name = column.name + "_percent",
                               .title = "%",
                               .unit = Unit::Percent,
                               .meaning = "The change as a percentage of the row's baseline.",
                               .change = true});
            // The stages' many figures do not fit a screen; the verdict and the summary cover the rest.
            if (column.detail || (figures_.size() > 3 && !staysWhole)) {
                std::for_each(columns.end() - 4, columns.end() - 1,
                              [](Column& hidden) { hidden.detail = true; });
                columns.back().title = column.title + " %";
            }
        }
        if (hasLines_) {
            columns.push_back(
                {"matched_by", "Matched by", Unit::Text,
                 "Source: a line diff. Sequence: inferred from the order of methods and counts."});
        }
        return columns;
    }

    [[nodiscard]] Cell was(const Pair& pair, std::size_t i) const {
        return pair.before ? before_.at(*pair.before, i) : Cell();
    }
    [[nodiscard]] Cell is(const Pair& pair, std::size_t i) const {
        return pair.after ? after_.at(*pair.after, i) : Cell();
    }
    [[nodiscard]] double growth(const Pair& pair, std::size_t i) const {
        return numberOf(is(pair, i)) - numberOf(was(pair, i));
    }

    [[nodiscard]] bool lacksFigures(const Pair& pair) const {
        if (!lacksFigures_ || !rowsAreStages_) return lacksFigures_;
        return diff_.lacksFigures(
            std::string(pair.after ? after_.key(*pair.after) : before_.key(*pair.before)));
    }

    /// A traced stage still has a row when its command left no profile.
    [[nodiscard]] bool lostItsProfile(const Pair& pair) const {
        const auto calls = after_.findColumn("calls");
        return calls && isAbsent(was(pair, *calls)) != isAbsent(is(pair, *calls));
    }

    /// The largest change of any count, as a share of its baseline.
    [[nodiscard]] double recount(const Pair& pair) const {
        double largest = 0;
        for (const std::size_t i : figures_) {
            if (after_.columns()[i].unit != Unit::Seconds && !isAbsent(was(pair, i)) &&
                !isAbsent(is(pair, i)))
                largest =
                    std::max(largest, std::abs(growth(pair, i)) / std::max(1.0, numberOf(was(pair, i))));
        }
        return largest;
    }

    [[nodiscard]] std::string_view verdictOf(const Pair& pair) const {
        if (lacksFigures(pair)) return verdict::incomplete;
        if (!pair.before) return verdict::added;
        if (!pair.after) return verdict::gone;
        if (rowsAreStages_ && lostItsProfile(pair)) return verdict::incomplete;
        std::size_t time = after_.column("seconds");
        const double counts = recount(pair);
        if (counts == 0) return growth(pair, time) == 0 ? verdict::same : verdict::unconfirmed;
        if (const auto inDaf = after_.findColumn("daf_seconds");
            inDaf && std::abs(growth(pair, time)) < slightSeconds && numberOf(was(pair, *inDaf)) > 0 &&
            !isAbsent(is(pair, *inDaf)))
            time = *inDaf;
        const double change = growth(pair, time);
        if (std::abs(change) <= slightShare * numberOf(was(pair, time))) return verdict::recounted;
        // Any edit changes the bytes that Python reads, so a slight recount vouches only for a halving or
        // doubling.
        const double shorter = std::min(numberOf(was(pair, time)), numberOf(is(pair, time)));
        if (counts <= slightShare && std::abs(change) < std::max(shorter, slightSeconds))
            return verdict::unconfirmed;
        return change < 0 ? verdict::faster : verdict::slower;
    }

    [[nodiscard]] std::vector<Cell> cellsOf(const Pair& pair) const {
        std::vector<Cell> cells;
        for (const std::size_t i : keys_) {
            if (hasLines_ && i == 0) cells.push_back(was(pair, i));
            cells.push_back(pair.after || (hasLines_ && i == 0) ? is(pair, i) : was(pair, i));
        }
        cells.emplace_back(verdictOf(pair));
        for (const std::size_t i : figures_) {
            // A row that a complete run lacks did no work. A figure that was not measured is not zero.
            const bool comparable = (pair.before ? !isAbsent(was(pair, i)) : !lacksFigures(pair)) &&
                                    (pair.after ? !isAbsent(is(pair, i)) : !lacksFigures(pair));
            cells.insert(
                cells.end(),
                {was(pair, i), is(pair, i), comparable ? difference(was(pair, i), is(pair, i)) : Cell(),
                 comparable ? quotient(100 * growth(pair, i), numberOf(was(pair, i))) : Cell()});
        }
        if (pair.bySource) cells.emplace_back(*pair.bySource ? "source" : "sequence");
        return cells;
    }

    const RunDiff& diff_;
    Table before_;
    Table after_;
    bool rowsAreStages_ = false;
    bool lacksFigures_ = false;
    bool hasLines_ = false;
    std::vector<std::size_t> keys_;
    std::vector<std::size_t> figures_;
    std::vector<Pair> pairs_;
};

}  // namespace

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
        after.processCount() < Scope::of(after.run, {after.selection.stage}).processCount();
    return leavesOut || !gapsOf(*before.run, wanted).empty() || !gapsOf(*after.run, wanted).empty();
}

Table RunDiff::table(std::string_view view) const {
    if (findView(view).diffed.empty())
        throw UsageError(fmt::format("The view '{}' cannot be compared between runs.", view));
    return DiffBuilder(*this, findView(view)).build();
}

}  // namespace stagescope
