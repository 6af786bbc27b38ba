// Tables about the stages and processes of a profile.
#pragma once

#include "model/import/daffodil/profile.h"
#include "model/table/table.h"

namespace stagescope::daffodil {

/// One row: the whole of the profile.
Table totalsTable(const Profile& profile);

/// In the order they started. A stage's key is its name.
Table stagesTable(const Profile& profile);

std::string processKey(const ProcessRow& process, const Names& names);
Table processesTable(std::span<const ProcessEntry> processes, const Names& names);

}  // namespace stagescope::daffodil
