#include "model/advice/scans/repeated_scans.h"

namespace stagescope::advice {

extern const Rule groupOnce = {
    .name = "group-once",
    .library = &libraries::daffodil,
    .habit = "A table is scanned once for each value of a column",
    .cheaper =
        "groups = {table}.groupby({column})  # once\nrows = groups.get({value}, {table}.clone_empty())",
    .equalWhen = "The table does not change meanwhile, and any further test is made on the group.",
    .settings = {&optimize::Settings::bundleKeyPasses},
    .atSite = [](const Subject& stage, const Site& site) { return repeatedScans(stage, site, false); }};

}  // namespace stagescope::advice
