#include "daffodil_profile.h"

#include <unistd.h>

namespace recorder {
namespace {

// As in model/import/daffodil/marks.cpp.
constexpr const char* partialMark = "Partial, as a process left only a snapshot, for stage: ";
constexpr const char* recorderMark = "Recorded by Stagescope, as process: ";

using Row = std::vector<std::string>;

/// The program may have set a locale, so no real number goes through the C library.
std::string inSeconds(Nanoseconds time) {
    return std::to_string(time / second) + "." + std::to_string(second + time % second).substr(1);
}

void addCounts(Row& row, std::initializer_list<std::int64_t> counts,
               std::initializer_list<Bands> bands = {}) {
    for (const std::int64_t count : counts) row.push_back(std::to_string(count));
    for (const Bands& counted : bands) {
        for (const std::int64_t count : counted) row.push_back(std::to_string(count));
    }
}

Row withBands(Row titles, std::initializer_list<const char*> prefixes) {
    for (const char* prefix : prefixes) {
        for (std::size_t band = 0; band < Bands().size(); ++band)
            titles.push_back(prefix + std::to_string(band));
    }
    return titles;
}

std::string lineOf(const Row& row) {
    std::string line = "|";
    for (const std::string& cell : row) {
        line += ' ';
        for (const char c : cell) line += c == '|' ? "\\|" : std::string(1, c == '\n' || c == '\r' ? ' ' : c);
        line += " |";
    }
    return line + "\n";
}

std::string section(const std::string& name, const Row& titles, const std::vector<Row>& rows) {
    std::string text = "## " + name + "\n\n\n";
    if (rows.empty()) return text + "*(no rows)*\n\n\n";
    text += lineOf(titles) + lineOf(Row(titles.size(), "---:"));
    for (const Row& row : rows) text += lineOf(row);
    return text + "\n\n";
}

void add(TableSums& sum, const TableSums& more) {
    sum.tables += more.tables;
    sum.keyed += more.keyed;
    sum.rows += more.rows;
    sum.mostRows = std::max(sum.mostRows, more.mostRows);
    sum.mostColumns = std::max(sum.mostColumns, more.mostColumns);
    for (std::size_t band = 0; band < Bands().size(); ++band) {
        sum.byRows[band] += more.byRows[band];
        sum.byColumns[band] += more.byColumns[band];
    }
}

/// Daffodil knows only the last line of each path.
struct Totals {
    using Place = std::pair<std::string, std::string>;  // a site, and a method or a way of making a table
    struct Calls {
        std::int64_t count = 0;
        Nanoseconds time = 0;
    };

    std::map<Place, TableSums> tables;
    std::map<std::pair<Place, std::string>, std::int64_t> operations;
    std::map<Id, Calls> methods;
    std::map<Place, Calls> sites;

    explicit Totals(const Part& part) {
        const auto placeOf = [](Id origin) {
            return Place(ledger.tree.siteOf(ledger.origins[origin].path), howMade(ledger.origins[origin]));
        };
        for (const auto& [origin, sums] : part.tables) {
            if (ledger.origins[origin].library->isDaffodil()) add(tables[placeOf(origin)], sums);
        }
        for (const auto& [key, sums] : part.calls) {
            const auto [path, method, table, taken, file] = key;
            if (sums.calls == 0 || !ledger.methods[method].library->isDaffodil()) continue;
            const std::string& name = ledger.methods[method].name;
            for (Calls* total : {&methods[method], &sites[{ledger.tree.siteOf(path), name}]}) {
                total->count += sums.calls;
                total->time += sums.time;
            }
            if (table == none) continue;
            operations[{placeOf(table), name}] += sums.calls;
            tables[placeOf(table)];  // one that another process or stage made is listed with no count
        }
    }
};

}  // namespace

std::string howMade(const Origin& origin) {
    if (origin.method == none)
        return origin.library->isDaffodil() ? "(made before profiling)" : "(made elsewhere)";
    const MethodName& method = ledger.methods[origin.method];
    return method.name == "__init__" ? "Daf()" : method.name;
}

bool hasDaffodilCalls(const Part& part) {
    return std::any_of(part.calls.begin(), part.calls.end(), [](const auto& calls) {
        return ledger.methods[calls.first[1]].library->isDaffodil();
    });
}

std::string daffodilProfile(const Part& part) {
    const std::string& stage = part.destination.stage;
    const Totals totals(part);
    std::vector<Row> tables;
    for (const auto& [place, sums] : totals.tables) {
        addCounts(tables.emplace_back(Row{stage, place.first, place.second}),
                  {sums.tables, sums.keyed, sums.rows, sums.mostRows, sums.mostColumns},
                  {sums.byRows, sums.byColumns});
    }
    std::vector<Row> operations;
    for (const auto& [key, calls] : totals.operations)
        addCounts(operations.emplace_back(Row{stage, key.first.first, key.first.second, key.second}),
                  {calls});
    std::vector<Row> methods;
    for (const auto& [method, calls] : totals.methods) {
        addCounts(methods.emplace_back(Row{stage, ledger.methods[method].name, std::to_string(calls.count),
                                           inSeconds(calls.time)}),
                  {part.methods[method].mostRows}, {part.methods[method].rows});
    }
    std::vector<Row> sites;
    sites.reserve(totals.sites.size());
    for (const auto& [place, calls] : totals.sites)
        sites.push_back(
            {stage, place.first, place.second, std::to_string(calls.count), inSeconds(calls.time)});

    std::string text = recorderMark + part.id + "\n\n";
    if (!part.isOver) text += partialMark + stage + "\n\n";
    text += section("info", {"stage", "host", "pid", "python", "daffodil", "started", "seconds"},
                    {{stage, hostName(), std::to_string(getpid()), ledger.settings.python,
                      ledger.settings.daffodil, part.started, inSeconds(part.time)}});
    text += section(
        "tables",
        withBands({"stage", "created_at", "how", "tables", "keyed", "rows_sum", "max_rows", "max_cols"},
                  {"rows_b", "cols_b"}),
        tables);
    text += section("ops", {"stage", "created_at", "how", "method", "calls"}, operations);
    text += section("methods", withBands({"stage", "method", "calls", "seconds", "max_rows"}, {"rows_b"}),
                    methods);
    text += section("sites", {"stage", "site", "method", "calls", "seconds"}, sites);
    text.pop_back();
    return text;
}

}  // namespace recorder
