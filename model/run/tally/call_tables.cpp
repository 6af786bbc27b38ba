#include "model/run/tally/call_tables.h"

#include <fmt/core.h>

#include "model/run/spelling.h"
#include "model/run/tally/columns.h"
#include "model/run/tally/method_table.h"

namespace stagescope::tally {
namespace {

constexpr std::string_view noCalls = "No table calls were counted.";

struct Cost {
    Count calls = 0;
    double seconds = 0;

    void add(const auto& row) {
        calls += row.calls;
        seconds += row.seconds;
    }
};

MethodTable emptySitesTable(const TableCalls& calls) {
    MethodTable sites({columns::site, columns::method, columns::calls, columns::seconds,
                       columns::share(calls.isOfDaffodilAlone), columns::mean},
                      calls.isOfDaffodilAlone);
    sites.table.sortByDefault("seconds");
    sites.table.linkView = "sites";
    sites.table.whyEmpty = noCalls;
    return sites;
}

void addSite(MethodTable& sites, const LibraryCalls& calls, const SiteRow& row, double total,
             std::optional<RowIndex> parent) {
    const auto site = calls.name(row.site);
    sites.add(rowKey({site, calls.label(row.method)}), calls.library,
              {site, calls.name(row.method), row.calls, row.seconds, quotient(row.seconds, total),
               quotient(row.seconds, row.calls)},
              parent);
}

Table costsByStage(const TableCalls& calls, auto rows, const auto& isWanted) {
    std::map<NameId, Cost> costs;
    for (const LibraryCalls& library : calls.libraries) {
        for (const auto& row : *library.byStage.*rows) {
            if (isWanted(library, row)) costs[row.stage].add(row);
        }
    }
    Table table({columns::stage, columns::calls, columns::seconds});
    table.sortByDefault("seconds");
    table.linkView = "stages";
    for (const NameId stage : calls.stages) {
        if (const auto cost = costs.find(stage); cost != costs.end())
            table.addRow(calls.name(stage), {calls.name(stage), cost->second.calls, cost->second.seconds});
    }
    return table;
}

}  // namespace

Table methodsTable(const TableCalls& calls) {
    std::vector<Column> heading = {columns::method,
                                   columns::calls,
                                   columns::seconds,
                                   columns::share(calls.isOfDaffodilAlone),
                                   columns::mean,
                                   {"max_rows", "Most rows", Unit::Count,
                                    "The most rows a table had when the method was called on it."}};
    for (std::size_t band = 0; band < bandCount; ++band) {
        heading.push_back({.name = std::string(rowBandColumns[band]),
                           .title = fmt::format("Rows {}", bandNames[band]),
                           .unit = Unit::Count,
                           .meaning = "Calls on a table whose rows were in this size band.",
                           .additive = true,
                           .detail = true});
    }
    MethodTable methods(std::move(heading), calls.isOfDaffodilAlone);
    methods.table.sortByDefault("seconds");
    methods.table.linkView = "methods";
    methods.table.whyEmpty = noCalls;
    const double total = calls.seconds();
    for (const LibraryCalls& library : calls.libraries) {
        for (const MethodRow& row : library.merged->methods) {
            // A profiler gives 0 for a method that is called on no table.
            const bool hasRows = medianBand(row.rowBands) || library.library->hasProfiler;
            std::vector<Cell> cells = {calls.name(row.method),
                                       row.calls,
                                       row.seconds,
                                       quotient(row.seconds, total),
                                       quotient(row.seconds, row.calls),
                                       hasRows ? Cell(row.maxRows) : Cell()};
            cells.insert(cells.end(), row.rowBands.begin(), row.rowBands.end());
            methods.add(library.label(row.method), library.library, std::move(cells));
        }
    }
    return std::move(methods.table);
}

Table sitesTable(const TableCalls& calls) {
    MethodTable sites = emptySitesTable(calls);
    const double total = calls.seconds();
    for (const LibraryCalls& library : calls.libraries) {
        sites.table.reserve(sites.table.rowCount() + library.merged->sites.size());
        for (const SiteRow& row : library.merged->sites) addSite(sites, library, row, total, {});
    }
    return std::move(sites.table);
}

std::string moduleOfSite(std::string_view site) {
    return std::string(parseSite(site).module);
}

Table groupedSitesTable(const TableCalls& calls, const SiteGrouping& groupOf) {
    std::map<std::string, std::vector<std::pair<const LibraryCalls*, const SiteRow*>>> groups;
    for (const LibraryCalls& library : calls.libraries) {
        for (const SiteRow& row : library.merged->sites)
            groups[groupOf(calls.name(row.site))].emplace_back(&library, &row);
    }
    MethodTable sites = emptySitesTable(calls);
    const double total = calls.seconds();
    for (const auto& [name, rows] : groups) {
        Cost cost;
        for (const auto& [library, row] : rows) cost.add(*row);
        const RowIndex group = sites.add(name, nullptr,
                                         {name, Cell(), cost.calls, cost.seconds,
                                          quotient(cost.seconds, total), quotient(cost.seconds, cost.calls)});
        for (const auto& [library, row] : rows) addSite(sites, *library, *row, total, group);
    }
    return std::move(sites.table);
}

Table rowsAtCall(const TableCalls& calls, std::string_view method) {
    Table table({columns::band, columns::calls});
    table.whyEmpty = "It was not called on a table.";
    for (const LibraryCalls& library : calls.libraries) {
        for (const MethodRow& row : library.merged->methods) {
            if (library.label(row.method) != method || !medianBand(row.rowBands)) continue;
            for (Count band = 0; band < Count{bandCount}; ++band)
                table.addRow(bandNames[band], {band, row.rowBands[band]});
        }
    }
    return table;
}

Table sitesOfMethod(const TableCalls& calls, std::string_view method) {
    Table table({columns::site, columns::calls, columns::seconds, columns::mean});
    table.sortByDefault("seconds");
    table.linkView = "sites";
    for (const LibraryCalls& library : calls.libraries) {
        const std::optional<NameId> wanted = library.methodWithLabel(method);
        for (const SiteRow& row : library.merged->sites) {
            if (row.method != wanted) continue;
            const auto site = calls.name(row.site);
            table.addRow(rowKey({site, method}),
                         {site, row.calls, row.seconds, quotient(row.seconds, row.calls)});
        }
    }
    return table;
}

Table methodByStage(const TableCalls& calls, std::string_view method) {
    return costsByStage(calls, &Totals::methods, [&](const LibraryCalls& library, const MethodRow& row) {
        return library.label(row.method) == method;
    });
}

SitePicker sitesWithKey(std::string_view key, const SiteGrouping& groupOf) {
    const auto names = keyNames(key);
    if (names.size() == 1) {
        return [group = std::string(key), groupOf](std::string_view site, std::string_view) {
            return groupOf(site) == group;
        };
    }
    return [wanted = std::pair<std::string, std::string>(names[0], names[1])](std::string_view site,
                                                                              std::string_view method) {
        return site == wanted.first && method == wanted.second;
    };
}

Table sitesByStage(const TableCalls& calls, const SitePicker& picks) {
    return costsByStage(calls, &Totals::sites, [&](const LibraryCalls& library, const SiteRow& row) {
        return picks(calls.name(row.site), library.label(row.method));
    });
}

}  // namespace stagescope::tally
