#include "model/advice/scans/repeated_scans.h"

namespace stagescope::advice {

extern const Rule keyLookup = {
    .name = "key-lookup",
    .library = &libraries::daffodil,
    .habit = "A table is scanned for one key at a time",
    .cheaper =
        "records = {record[{column}]: record for record in {table}}  # once\nrecord = records.get({value})",
    .equalWhen =
        "The keys are unique, and the dict is kept up to date if the table changes. The result is a "
        "dict, and None if no row has the key.",
    .settings = {&optimize::Settings::bundleKeyPasses},
    .atSite = [](const Subject& stage, const Site& site) { return repeatedScans(stage, site, true); }};

}  // namespace stagescope::advice
