#include "model/queries/trace_views.h"

#include "model/import/dftracer/call_tables.h"
#include "model/import/dftracer/figures.h"

namespace stagescope {
namespace {

template <Table (*build)(const dftracer::Traces&, const dftracer::Focus&)>
View ofTraces(std::string_view name, std::string_view title, const std::string& leading) {
    return {.name = name,
            .title = title,
            .build = [](const Scope& scope) { return build(dftracer::tracesOf(scope), {}); },
            .needs = &topics::io,
            .leading = {leading},
            .diffed = {"calls", "bytes", "seconds"}};
}

Table filesByFolder(const Scope& scope, const std::shared_ptr<Sources>& /*sources*/) {
    return fileTreeTable(dftracer::tracesOf(scope));
}

Table withPythonsFilesAsOne(const Scope& scope, const std::shared_ptr<Sources>& /*sources*/) {
    return usersFilesTable(dftracer::tracesOf(scope));
}

}  // namespace

View ioCallsView() {
    return ofTraces<dftracer::callsTable>("io-calls", "I/O calls", "seconds");
}

View ioFilesView() {
    View view = ofTraces<dftracer::filesTable>("io-files", "Files", "seconds");
    view.groupings = {{"folder", filesByFolder}, {"python", withPythonsFilesAsOne}};
    return view;
}

View ioCallersView() {
    return ofTraces<dftracer::callersTable>("io-callers", "Callers", "seconds");
}

View ioSizesView() {
    return ofTraces<dftracer::sizesTable>("io-sizes", "Transfer sizes", "calls");
}

}  // namespace stagescope
