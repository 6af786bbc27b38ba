#include "model/compare/diff_table.h"

#include <algorithm>

namespace stagescope {
namespace {

using Figure = Comparer::Figure;

Column variant(Column column, std::string_view suffix, const std::string& title) {
    column.name += suffix;
    column.title = title;
    column.bar = column.additive = false;
    return column;
}

/// What the table of one view has beyond those of all.
struct Extras {
    std::vector<Column> columns;
    std::function<void(const RowPair&, std::vector<Cell>&)> addCells;
    bool showsEveryExactPercent = false;
};

class DiffLayout {
public:
    DiffLayout(const Comparer& rows, bool hasLines, Extras extras)
        : rows_(rows), hasLines_(hasLines), extras_(std::move(extras)) {
        // Only a run with several libraries has a column for them.
        const bool onlyBefore = rows.before.findColumn("library") && !rows.after.findColumn("library");
        for (const Column& column : (onlyBefore ? rows.before : rows.after).columns()) {
            if (column.key)
                keys_.push_back(
                    {column, rows.before.findColumn(column.name), rows.after.findColumn(column.name)});
        }
    }

    [[nodiscard]] Table build() const {
        const Table& before = rows_.before;
        const Table& after = rows_.after;
        Table table(heading());
        table.linkView = after.linkView;
        table.whyEmpty = after.whyEmpty;
        std::vector<RowIndex> placesBefore(before.rowCount());
        std::vector<RowIndex> placesAfter(after.rowCount());
        for (const RowPair& pair : rows_.pairs) {
            std::optional<RowIndex> parent =
                pair.after ? after.parent(*pair.after) : before.parent(*pair.before);
            if (parent) parent = (pair.after ? placesAfter : placesBefore)[*parent];
            const std::string key = pair.after ? std::string(after.key(*pair.after))
                                               : rowKey({"", "gone", before.key(*pair.before)});
            const RowIndex row = table.addRow(key, cellsOf(pair), parent);
            if (pair.before) placesBefore[*pair.before] = row;
            if (pair.after) placesAfter[*pair.after] = row;
        }
        return table;
    }

private:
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
        for (const Figure& figure : rows_.figures) addColumnsOf(figure, columns);
        if (hasLines_)
            columns.push_back(
                {"matched_by", "Matched by", Unit::Text,
                 "Source: a line diff. Sequence: inferred from the order of methods and counts."});
        std::ranges::copy(extras_.columns, std::back_inserter(columns));
        return columns;
    }

    void addColumnsOf(const Figure& figure, std::vector<Column>& columns) const {
        const Column& column = figure.column;
        const bool isMain = column.name == rows_.main.column.name;
        const bool staysWhole =
            isMain || column.name == "elapsed_seconds" || &figure == &rows_.figures.front();
        // The stages' many figures do not fit a screen; the verdict and the summary cover the rest.
        const bool isPercentOnly = column.detail || (rows_.figures.size() > 3 && !staysWhole);
        Column before = variant(column, "_before", column.title + " before");
        Column after = variant(column, "_after", column.title + " after");
        before.detail = after.detail = isPercentOnly;
        Column change = variant(column, "_change", column.title + " change");
        change.meaning = column.title + " after, minus before.";
        change.change = change.bar = true;
        change.detail = !isMain || isPercentOnly;
        columns.insert(columns.end(),
                       {before,
                        after,
                        change,
                        {.name = column.name + "_percent",
                         .title = column.title + " change %",
                         .unit = Unit::Percent,
                         .meaning = "The change as a percentage of the row's baseline.",
                         .change = true,
                         .detail = column.detail && (column.sampled || !extras_.showsEveryExactPercent)}});
    }

    [[nodiscard]] std::vector<Cell> cellsOf(const RowPair& pair) const {
        std::vector<Cell> cells;
        for (const Figure& key : keys_) {
            if (hasLines_ && cells.empty()) {
                cells = {rows_.was(pair, key), rows_.is(pair, key)};
                if (pair.unsampledSite) cells[pair.before ? 1 : 0] = *pair.unsampledSite;
            } else {
                cells.push_back(pair.after && key.after ? rows_.is(pair, key) : rows_.was(pair, key));
            }
        }
        cells.emplace_back(rows_.verdictOf(pair));
        for (const Figure& figure : rows_.figures) {
            const FigureChange change = rows_.changeOf(pair, figure);
            cells.insert(cells.end(), {change.before, change.after,
                                       change.isComparable ? difference(change.before, change.after) : Cell(),
                                       change.percent()});
        }
        if (pair.bySource) cells.emplace_back(*pair.bySource ? "source" : "sequence");
        if (extras_.addCells) extras_.addCells(pair, cells);
        return cells;
    }

    const Comparer& rows_;
    const bool hasLines_;
    const Extras extras_;
    std::vector<Figure> keys_;
};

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

}  // namespace

Table diffTable(const Comparer& rows, const View& view) {
    return DiffLayout(rows, view.lines.leadsKey(), {}).build();
}

Table diffTableOfStages(const StageComparer& stages) {
    const auto addCells = [&](const RowPair& pair, std::vector<Cell>& cells) {
        cells.emplace_back(stages.judgedFigure(pair).column.name);
        if (const auto time = stages.repeatedTime(pair))
            cells.insert(cells.end(), {time->before / time->after, 1 / time->high, 1 / time->low});
    };
    return DiffLayout(stages, false, {columnsOfStagesAlone(), addCells, true}).build();
}

}  // namespace stagescope
