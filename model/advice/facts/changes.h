// Which recorded calls may have changed a table. A change through `.lol` is no call: see code/uses.h.
#pragma once

#include <functional>

#include "model/advice/facts/facts.h"

namespace stagescope::advice {

/// A call that may have changed the tables, or rows that they share with others, and that `matters`. Null if
/// there is none.
const Site* changeTo(const Tables& tables, const std::function<bool(const Site&)>& matters);

/// The same for the tables that a site was called on, from its first call to its last.
const Site* changeDuring(const Site& site);

const Site* anyChangeTo(const Tables& tables);

/// Such as "append at load.py:7".
std::string callAndSite(const Site& site);

}  // namespace stagescope::advice
