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

Profile profileOf(std::string_view text, Names& names) {
    const PartPtr part = std::make_shared<const Part>(readProfile(text, "fuzz.md", names));
    return Profile::of(combineByStage({&part, 1}, [](const Part&, NameId) { return true; }), names, {});
}

}  // namespace

/// Whatever is accepted must survive every table and the report, and be readable again once written.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    kindOf(text);
    Names names;
    Profile profile;
    try {
        profile = profileOf(text, names);
    } catch (const Failure&) {
        return 0;
    }
    reportBody(profile, 30);
    for (const auto build : {stagesTable, methodsTable, sitesTable, creationLinesTable, sizesTable}) {
        exportTable(build(profile), Format::Markdown);
    }
    if (profileOf(writeProfile(profile), names).calls() != profile.calls()) std::abort();
    return 0;
}
