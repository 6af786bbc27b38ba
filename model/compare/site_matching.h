// Follows lines of code from a baseline to a later run.
#pragma once

#include "model/source/sources.h"

namespace stagescope {

/// Which call site of a baseline is which of a later run, across edits that moved lines.
struct SiteMatch {
    std::string siteAfter;
    bool bySource = false;  // by a line diff, rather than inferred from the order of the calls
};

/// By rowKey({site before, method}).
using SiteMatches = std::map<std::string, SiteMatch, std::less<>>;

/// The keys of both tables are a site and a name. Equal figures in a `calls` column help to match them.
SiteMatches matchSites(const Table& before, Sources& sourcesBefore, const Table& after,
                       Sources& sourcesAfter);

}  // namespace stagescope
