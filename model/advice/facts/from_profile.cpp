// The facts of a plain Daffodil profile, which has counts but neither callers nor the table of a call.
#include "model/advice/facts/facts.h"
#include "model/run/spelling.h"
#include "model/run/tally/table_calls.h"

namespace stagescope::advice {
namespace {

using Place = std::pair<std::string_view, std::string_view>;  // a site and a method

LinePath pathOf(std::string_view site) {
    const auto [module, line] = parseSite(site);
    return {{std::string(module), line}};
}

void inferTablesOfCalls(Facts& facts) {
    std::multimap<std::pair<std::string_view, Count>, Tables*> byOp;
    for (Tables& tables : facts.tables) {
        for (const auto& [method, calls] : tables.ops)
            byOp.emplace(std::pair<std::string_view, Count>(method, calls), &tables);
    }
    for (Site& site : facts.sites) {
        const auto first = byOp.lower_bound({site.method, site.calls});
        for (auto op = first; op != byOp.end() && op->first.first == site.method && op->first == first->first;
             ++op) {
            if (op->second == site.made) continue;
            site.on.push_back(op->second);
            op->second->uses.push_back(&site);
        }
    }
}

}  // namespace

void addProfile(Facts& facts, const Scope& stage, double elapsed) {
    const tally::LibraryCalls profile = tally::tableCallsOf(stage).of(libraries::daffodil);
    const double sideBySide = std::max(1.0, numberOf(quotient(profile.processSeconds(), elapsed)));
    std::map<Place, Site*> sites;
    for (const auto& row : profile.merged->sites) {
        const Place place(profile.name(row.site), profile.name(row.method));
        if (row.calls == 0) continue;
        sites[place] = &facts.sites.emplace_back(Site{.path = pathOf(place.first),
                                                      .library = profile.library,
                                                      .method = std::string(place.second),
                                                      .calls = row.calls,
                                                      .seconds = row.seconds,
                                                      .elapsed = row.seconds / sideBySide});
    }
    std::map<Place, Tables*> tablesByPlace;
    for (const auto& row : profile.merged->tables) {
        const Place place(profile.name(row.createdAt), profile.name(row.how));
        Tables& tables = facts.tables.emplace_back(Tables{.path = pathOf(place.first),
                                                          .library = profile.library,
                                                          .how = std::string(place.second),
                                                          .tables = row.tables,
                                                          .rows = row.rowsSum,
                                                          .mostRows = row.maxRows,
                                                          .mostColumns = row.maxCols,
                                                          .isKeyed = row.keyed > 0});
        tablesByPlace[place] = &tables;
        const auto maker = sites.find({place.first, makerOf(place.second)});
        if (maker == sites.end()) continue;
        maker->second->made = &tables;
        tables.maker = maker->second;
    }
    for (const auto& row : profile.merged->ops) {
        const auto tables = tablesByPlace.find({profile.name(row.createdAt), profile.name(row.how)});
        if (tables != tablesByPlace.end())
            tables->second->ops[std::string(profile.name(row.method))] = row.calls;
    }
    inferTablesOfCalls(facts);
}

}  // namespace stagescope::advice
