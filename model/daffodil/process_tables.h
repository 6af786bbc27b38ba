#pragma once

#include "model/daffodil/profile.h"
#include "model/table/table.h"

namespace stagescope::daffodil {

/// One row: the whole of the profile.
Table totalsTable(const Profile& profile);

/// In the order they started. A stage's key is its name.
Table stagesTable(const Profile& profile);

std::string processKey(const Process& process, const Names& names);
Table processesTable(std::span<const ProcessEntry> processes, const Names& names);

}  // namespace stagescope::daffodil
