#include "model/run/tally/creation_tables.h"

#include <fmt/core.h>

#include "model/run/tally/columns.h"
#include "model/run/tally/method_table.h"
#include "model/table/units.h"

namespace stagescope::tally {
namespace {

constexpr std::string_view noTables = "No tables were seen.";

const Column mostRows{"max_rows", "Most rows", Unit::Count, "The most rows that any of the tables had."};
const Column mostColumns{"max_cols", "Most cols", Unit::Count,
                         "The most columns that any of the tables had."};
const Column opCalls =
    columns::meaning(columns::withBar(columns::calls),
                     "Calls of the method on these tables. Daffodil records no time for them.");

Column countColumn(std::string name, std::string title, std::string meaning, bool detail = false) {
    return {.name = std::move(name),
            .title = std::move(title),
            .unit = Unit::Count,
            .meaning = std::move(meaning),
            .additive = true,
            .detail = detail};
}

const Bands& bandsOf(const TableRow& row, Dimension dimension) {
    return dimension == Dimension::Rows ? row.rowBands : row.colBands;
}

std::string creationKeyOf(const LibraryCalls& calls, const auto& row) {
    return rowKey({calls.name(row.createdAt), calls.label(row.how)});
}

auto hasKey(const LibraryCalls& calls, std::string_view key) {
    auto names = keyNames(key);
    names.resize(2);
    return [&calls, createdAt = calls.names->find(names[0]), how = names[1]](const auto& row) {
        return row.createdAt == createdAt && calls.label(row.how) == how;
    };
}

MethodTable linkedTable(const TableCalls& calls, MethodTable::Place place, std::vector<Column> heading,
                        std::string_view sort, std::string_view link, std::string_view whyEmpty) {
    MethodTable rows(std::move(heading), calls.isOfDaffodilAlone, place);
    rows.table.sortByDefault(sort);
    rows.table.linkView = link;
    rows.table.whyEmpty = whyEmpty;
    return rows;
}

/// The time of the calls that made tables, by their line and the label of their method.
class MakingTimes {
public:
    explicit MakingTimes(const TableCalls& calls) {
        for (const LibraryCalls& library : calls.libraries) {
            for (const TableRow& row : library.merged->tables) lines_[{row.createdAt}];
        }
        for (const LibraryCalls& library : calls.libraries) {
            for (const SiteRow& site : library.merged->sites) {
                if (const auto line = lines_.find({site.site}); line != lines_.end())
                    line.value().emplace_back(library.label(site.method), site.seconds);
            }
        }
    }

    [[nodiscard]] Cell of(const LibraryCalls& library, const TableRow& row) const {
        const std::string maker = makerOf(library.label(row.how));
        for (const auto& [method, seconds] : lines_.at({row.createdAt})) {
            if (method == maker) return seconds;
        }
        return {};
    }

private:
    NameKeyMap<std::vector<std::pair<std::string, double>>> lines_;
};

std::vector<Column> creationLineColumns() {
    std::vector<Column> heading = {
        columns::createdAt,
        columns::how,
        columns::tables,
        countColumn("keyed", "Keyed", "How many of the tables had a keyfield."),
        {"median_rows", "Median rows", Unit::Band, "The size band that holds the median table."},
        {"mean_rows", "Mean rows", Unit::Decimal, "The mean of the most rows each table had."},
        mostRows,
        mostColumns,
        countColumn("ops", "Operations", "Calls made on these tables."),
        columns::meaning(columns::seconds, "Time in the calls on this line that make these tables.")};
    heading.back().title = "Time making";
    heading.push_back(
        countColumn("rows_sum", "Rows in all", "The most rows each table had, added up.", true));
    for (const auto& [names, noun] : {std::pair(rowBandColumns, "Rows"), std::pair(colBandColumns, "Cols")}) {
        for (std::size_t band = 0; band < bandCount; ++band) {
            heading.push_back(countColumn(std::string(names[band]),
                                          fmt::format("{} {}", noun, bandNames[band]),
                                          "Tables in this size band.", true));
        }
    }
    return heading;
}

}  // namespace

Table creationLinesTable(const TableCalls& calls) {
    const MakingTimes making(calls);
    MethodTable lines =
        linkedTable(calls, MethodTable::Place::Main, creationLineColumns(), "seconds", "tables", noTables);
    for (const LibraryCalls& library : calls.libraries) {
        NameKeyMap<Count> ops;
        for (const OpRow& op : library.merged->ops) ops[{op.createdAt, op.how}] += op.calls;
        lines.table.reserve(lines.table.rowCount() + library.merged->tables.size());
        for (const TableRow& row : library.merged->tables) {
            const auto median = medianBand(row.rowBands);
            std::vector<Cell> cells = {calls.name(row.createdAt),
                                       calls.name(row.how),
                                       row.tables,
                                       library.library->hasKeyfields ? Cell(row.keyed) : Cell(),
                                       median ? Cell(static_cast<Count>(*median)) : Cell(),
                                       quotient(row.rowsSum, row.tables),
                                       row.tables > 0 ? Cell(row.maxRows) : Cell(),
                                       row.tables > 0 ? Cell(row.maxCols) : Cell(),
                                       ops[{row.createdAt, row.how}],
                                       making.of(library, row),
                                       row.rowsSum};
            cells.insert(cells.end(), row.rowBands.begin(), row.rowBands.end());
            cells.insert(cells.end(), row.colBands.begin(), row.colBands.end());
            lines.add(creationKeyOf(library, row), library.library, std::move(cells));
        }
    }
    return std::move(lines.table);
}

Table opsTable(const TableCalls& calls) {
    MethodTable ops = linkedTable(calls, MethodTable::Place::Main,
                                  {columns::createdAt, columns::how, columns::method, opCalls}, "calls", "",
                                  "No method was called on any table.");
    for (const LibraryCalls& library : calls.libraries) {
        for (const OpRow& op : library.merged->ops) {
            ops.add(rowKey({creationKeyOf(library, op), library.label(op.method)}), library.library,
                    {calls.name(op.createdAt), calls.name(op.how), calls.name(op.method), op.calls});
        }
    }
    return std::move(ops.table);
}

Table sizesTable(const TableCalls& calls) {
    Bands byRows{};
    Bands byColumns{};
    for (const LibraryCalls& library : calls.libraries) {
        for (const TableRow& row : library.merged->tables) {
            addBands(byRows, row.rowBands);
            addBands(byColumns, row.colBands);
        }
    }
    Table table({columns::band,
                 columns::withBar(countColumn("tables_by_rows", "Tables by rows",
                                              "Tables whose most rows were in this band.")),
                 columns::withBar(countColumn("tables_by_cols", "Tables by columns",
                                              "Tables whose most columns were in this band."))});
    table.linkView = "sizes";
    for (Count band = 0; !calls.stages.empty() && band < Count{bandCount}; ++band) {
        table.addRow(bandNames[band], {band, byRows[band], byColumns[band]});
    }
    return table;
}

Table opsOfCreationLine(const TableCalls& calls, std::string_view key) {
    MethodTable ops = linkedTable(calls, MethodTable::Place::Detail, {columns::method, opCalls}, "calls",
                                  "methods", "No method was called on these tables.");
    for (const LibraryCalls& library : calls.libraries) {
        const auto wanted = hasKey(library, key);
        for (const OpRow& op : library.merged->ops) {
            if (wanted(op))
                ops.add(library.label(op.method), library.library, {calls.name(op.method), op.calls});
        }
    }
    return std::move(ops.table);
}

Table sizesOfCreationLine(const TableCalls& calls, std::string_view key, Dimension dimension) {
    Table table({columns::band, columns::tables});
    for (const LibraryCalls& library : calls.libraries) {
        const auto wanted = hasKey(library, key);
        for (const TableRow& row : library.merged->tables) {
            for (Count band = 0; wanted(row) && band < Count{bandCount}; ++band)
                table.addRow(bandNames[band], {band, bandsOf(row, dimension)[band]});
        }
    }
    return table;
}

Table creationLinesOfMethod(const TableCalls& calls, std::string_view method) {
    MethodTable lines =
        linkedTable(calls, MethodTable::Place::Detail, {columns::createdAt, columns::how, opCalls}, "calls",
                    "tables", "It was not called on an existing table.");
    for (const LibraryCalls& library : calls.libraries) {
        const std::optional<NameId> wanted = library.methodWithLabel(method);
        for (const OpRow& op : library.merged->ops) {
            if (op.method == wanted)
                lines.add(creationKeyOf(library, op), library.library,
                          {calls.name(op.createdAt), calls.name(op.how), op.calls});
        }
    }
    return std::move(lines.table);
}

Table tablesMadeAt(const TableCalls& calls, const SitePicker& picks) {
    std::set<NameId> lines;
    for (const LibraryCalls& library : calls.libraries) {
        for (const SiteRow& row : library.merged->sites) {
            if (picks(calls.name(row.site), library.label(row.method))) lines.insert(row.site);
        }
    }
    MethodTable made = linkedTable(calls, MethodTable::Place::Detail,
                                   {columns::createdAt, columns::how, columns::tables, mostRows}, "tables",
                                   "tables", "No table was made here.");
    for (const LibraryCalls& library : calls.libraries) {
        for (const TableRow& row : library.merged->tables) {
            if (lines.contains(row.createdAt))
                made.add(creationKeyOf(library, row), library.library,
                         {calls.name(row.createdAt), calls.name(row.how), row.tables, row.maxRows});
        }
    }
    return std::move(made.table);
}

Table sizesByStage(const TableCalls& calls, Dimension dimension, const std::vector<std::string>& stages) {
    std::map<std::string_view, Bands> sums;
    for (const LibraryCalls& library : calls.libraries) {
        for (const TableRow& row : library.byStage->tables)
            addBands(sums[calls.name(row.stage)], bandsOf(row, dimension));
    }
    std::vector<Column> heading = {columns::band};
    std::vector<Bands> figures;
    for (const std::string& name : stages) {
        if (!sums.contains(name)) continue;
        heading.emplace_back(countColumn(name, std::string(stageLabel(name)), "Tables in this band.")).stage =
            name;
        figures.push_back(sums[name]);
    }
    if (figures.size() > stagescope::columns::mostStagesInChart) {
        heading = {columns::band,
                   countColumn("tables", fmt::format("{} stages", figures.size()), "Tables in this band.")};
        for (; figures.size() > 1; figures.pop_back()) addBands(figures.front(), figures.back());
    }
    Table table(std::move(heading));
    table.whyEmpty = noTables;
    for (Count band = 0; !figures.empty() && band < Count{bandCount}; ++band) {
        std::vector<Cell> cells = {band};
        for (const Bands& bands : figures) cells.emplace_back(bands[band]);
        table.addRow(bandNames[band], cells);
    }
    return table;
}

Table creationLinesInBand(const TableCalls& calls, Dimension dimension, std::size_t band) {
    const Column inBand =
        columns::meaning(columns::withBar(columns::tables), "Its tables that are in this band.");
    MethodTable lines =
        linkedTable(calls, MethodTable::Place::Detail,
                    {columns::createdAt, columns::how, columns::stage, inBand, mostRows, mostColumns},
                    "tables", "tables", "No table is in this band.");
    for (const LibraryCalls& library : calls.libraries) {
        for (const TableRow& row : library.byStage->tables) {
            const Count tables = bandsOf(row, dimension).at(band);
            if (tables == 0) continue;
            lines.add(creationKeyOf(library, row), library.library,
                      {calls.name(row.createdAt), calls.name(row.how), calls.name(row.stage), tables,
                       row.maxRows, row.maxCols});
        }
    }
    return std::move(lines.table);
}

}  // namespace stagescope::tally
