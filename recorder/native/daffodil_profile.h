// Spells a part's calls as Daffodil's own profiler would, so that Daffodil's `combine` reads them too.
#pragma once

#include "ledger.h"

namespace recorder {

/// Hold the ledger's lock.
bool hasDaffodilCalls(const Part& part);
std::string daffodilProfile(const Part& part);

/// What made the tables of an origin, in Daffodil's words.
std::string howMade(const Origin& origin);

}  // namespace recorder
