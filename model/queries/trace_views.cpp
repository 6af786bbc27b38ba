#include "model/queries/trace_views.h"

#include "model/io/call_tables.h"
#include "model/io/figures.h"

namespace stagescope {
namespace {

template <Table (*build)(const io::Traces&, const io::Focus&)>
View ofTraces(std::string_view name, std::string_view title, const std::string& leading) {
    return {.name = name,
            .title = title,
            .build = [](const Scope& scope) { return build(io::tracesOf(scope), {}); },
            .needs = &topics::io,
            .leading = {leading},
            .diffed = {"calls", "bytes", "seconds"}};
}

Table filesByFolder(const Scope& scope, const std::shared_ptr<Sources>& /*sources*/) {
    return fileTreeTable(io::tracesOf(scope));
}

Table withPythonsFilesAsOne(const Scope& scope, const std::shared_ptr<Sources>& /*sources*/) {
    return usersFilesTable(io::tracesOf(scope));
}

}  // namespace

View ioCallsView() {
    return ofTraces<io::callsTable>("io-calls", "I/O calls", "seconds");
}

View ioFilesView() {
    View view = ofTraces<io::filesTable>("io-files", "Files", "seconds");
    view.groupings = {{"folder", filesByFolder}, {"python", withPythonsFilesAsOne}};
    return view;
}

View ioCallersView() {
    return ofTraces<io::callersTable>("io-callers", "Callers", "seconds");
}

View ioSizesView() {
    return ofTraces<io::sizesTable>("io-sizes", "Transfer sizes", "calls");
}

}  // namespace stagescope
