// The patch that builds an index once, and looks in that where a table was scanned again and again.
#pragma once

#include "model/advice/rules/rule.h"
#include "model/advice/scans/scan.h"

namespace stagescope::advice {

struct IndexChoices {
    bool mayMapToCells = false;  // the first row that is found will do
    bool mayGroup = false;
    bool isAlwaysFound = false;
    std::optional<Site::Types> types;  // of the column, for pandas
};

/// Gives a sighting of repeated scans its cause and its words, and a patch if one can be made.
void addIndexPatch(Sighting& sighting, const Subject& stage, const Scan& scan, const CallChain& chain,
                   const IndexChoices& choices);

}  // namespace stagescope::advice
