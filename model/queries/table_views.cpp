#include "model/queries/table_views.h"

#include <fmt/core.h>

#include "model/import/daffodil/creation_tables.h"
#include "model/import/daffodil/figures.h"
#include "model/import/daffodil/spelling.h"
#include "model/source/sources.h"

namespace stagescope {
namespace {

template <Table (*build)(const daffodil::Profile&)>
Table ofProfile(const Scope& scope) {
    return daffodil::asShown(scope, build(daffodil::tableCallsOf(scope)));
}

Table sitesByModule(const Scope& scope, const SourcesPtr& /*sources*/) {
    return daffodil::asShown(scope, groupedSitesTable(daffodil::tableCallsOf(scope), daffodil::moduleOfSite));
}

Table sitesByFunction(const Scope& scope, const SourcesPtr& sources) {
    return daffodil::asShown(scope, groupedSitesTable(daffodil::tableCallsOf(scope), byFunction(sources)));
}

/// Tables that were made before profiling have only a line, and a remark in brackets.
std::string_view methodThatMade(std::string_view how) {
    return how.starts_with('(') ? "" : daffodil::methodOfHow(how);
}

}  // namespace

View methodsView() {
    return {.name = "methods",
            .title = "Methods",
            .build = ofProfile<daffodil::methodsTable>,
            .needs = &topics::tableCalls,
            .leading = {"seconds"},
            .diffed = {"calls", "seconds"}};
}

View sitesView() {
    return {.name = "sites",
            .title = "Call sites",
            .build = ofProfile<daffodil::sitesTable>,
            .needs = &topics::tableCalls,
            .leading = {"seconds"},
            .diffed = {"calls", "seconds"},
            .lines = {"sites"},
            .groupings = {{"module", sitesByModule}, {"function", sitesByFunction}}};
}

View creationLinesView() {
    return {.name = "tables",
            .title = "Creation lines",
            .build = ofProfile<daffodil::creationLinesTable>,
            .needs = &topics::tableCalls,
            .leading = {"tables"},
            .diffed = {"tables", "seconds"},
            .lines = {"sites", methodThatMade}};
}

View opsView() {
    return {.name = "ops",
            .title = "Operations",
            .build = ofProfile<daffodil::opsTable>,
            .needs = &topics::tableCalls,
            .leading = {"calls"}};
}

View tableSizesView() {
    return {.name = "sizes",
            .title = "Rows and columns",
            .build = ofProfile<daffodil::sizesTable>,
            .needs = &topics::tableCalls,
            .leading = {"tables_by_rows"}};
}

daffodil::SiteGrouping byFunction(const SourcesPtr& sources) {
    return [sources](std::string_view site) {
        const auto [module, line] = parseSite(site);
        const std::string function = sources->find(module)->functionOf(line);
        return fmt::format("{} ({})", function.empty() ? "unknown function" : function, module);
    };
}

}  // namespace stagescope
