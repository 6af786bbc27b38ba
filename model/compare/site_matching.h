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

SiteMatches matchSites(const daffodil::Profile& before, Sources& sourcesBefore,
                       const daffodil::Profile& after, Sources& sourcesAfter);

}  // namespace stagescope
