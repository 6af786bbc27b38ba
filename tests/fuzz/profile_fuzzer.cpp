#include <cstdlib>

#include "model/base/problem.h"
#include "model/import/daffodil/reader.h"
#include "model/import/daffodil/report.h"
#include "model/import/daffodil/writer.h"
#include "model/run/tally/creation_tables.h"
#include "model/run/tally/process_tables.h"
#include "model/table/export.h"

using namespace stagescope;
using namespace stagescope::daffodil;

namespace {

Scope scopeOf(std::string_view text) {
    const auto run = std::make_shared<Run>();
    const PartPtr part = std::make_shared<const Part>(readProfile(text, "fuzz.md", run->names));
    Source source{&libraries::daffodil, {part, &part->totals}, {}, part->magnitude};
    for (std::size_t i = 0; i < part->totals.processes.size(); ++i)
        source.processKeys.push_back(std::to_string(i));
    addToRun({source}, *run);
    return Scope::of(run);
}

}  // namespace

/// Whatever is accepted must survive every table and the report, and be readable again once written.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    kindOf(text);
    Scope scope;
    try {
        scope = scopeOf(text);
    } catch (const Failure&) {
        return 0;
    }
    const TableCalls& calls = tableCallsOf(scope);
    reportBody(calls.of(libraries::daffodil), 30);
    for (const auto build : {stagesTable, methodsTable, sitesTable, creationLinesTable, sizesTable}) {
        exportTable(build(calls), Format::Markdown);
    }
    if (tableCallsOf(scopeOf(writeProfile(scope))).calls() != calls.calls()) std::abort();
    return 0;
}
