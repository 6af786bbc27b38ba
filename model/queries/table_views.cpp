#include "model/queries/table_views.h"

#include <fmt/core.h>

#include "model/run/spelling.h"
#include "model/run/tally/creation_tables.h"
#include "model/run/tally/table_calls.h"
#include "model/source/sources.h"

namespace stagescope {
namespace {

template <Table (*build)(const tally::TableCalls&)>
Table ofTableCalls(const Scope& scope) {
    return build(tally::tableCallsOf(scope));
}

Table sitesByModule(const Scope& scope, const SourcesPtr& /*sources*/) {
    return groupedSitesTable(tally::tableCallsOf(scope), tally::moduleOfSite);
}

Table sitesByFunction(const Scope& scope, const SourcesPtr& sources) {
    return groupedSitesTable(tally::tableCallsOf(scope), byFunction(sources));
}

/// Tables that were made before profiling have only a line, and a remark in brackets.
std::string methodThatMade(std::string_view how) {
    return how.starts_with('(') ? "" : makerOf(how);
}

}  // namespace

View methodsView() {
    return {.name = "methods",
            .title = "Methods",
            .build = ofTableCalls<tally::methodsTable>,
            .needs = &topics::tableCalls,
            .leading = {"seconds"},
            .diffed = {"calls", "seconds"}};
}

View sitesView() {
    return {.name = "sites",
            .title = "Call sites",
            .build = ofTableCalls<tally::sitesTable>,
            .needs = &topics::tableCalls,
            .leading = {"seconds"},
            .diffed = {"calls", "seconds"},
            .lines = {"sites"},
            .groupings = {{"module", sitesByModule}, {"function", sitesByFunction}}};
}

View creationLinesView() {
    return {.name = "tables",
            .title = "Creation lines",
            .build = ofTableCalls<tally::creationLinesTable>,
            .needs = &topics::tableCalls,
            .leading = {"tables"},
            .diffed = {"tables", "seconds"},
            .lines = {"sites", methodThatMade}};
}

View opsView() {
    return {.name = "ops",
            .title = "Operations",
            .build = ofTableCalls<tally::opsTable>,
            .needs = &topics::tableCalls,
            .leading = {"calls"}};
}

View tableSizesView() {
    return {.name = "sizes",
            .title = "Rows and columns",
            .build = ofTableCalls<tally::sizesTable>,
            .needs = &topics::tableCalls,
            .leading = {"tables_by_rows"}};
}

tally::SiteGrouping byFunction(const SourcesPtr& sources) {
    return [sources](std::string_view site) {
        const auto [module, line] = parseSite(site);
        const std::string function = sources->find(module)->functionOf(line);
        return fmt::format("{} ({})", function.empty() ? "unknown function" : function, module);
    };
}

}  // namespace stagescope
