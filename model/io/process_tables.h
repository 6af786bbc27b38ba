#pragma once

#include "model/io/call_tables.h"

// These share keys and some columns with their twins for Daffodil, so that the two can be joined.
namespace stagescope::io {

Table totalsTable(const Profile& profile);
Table stagesTable(const Profile& profile, const std::vector<std::string>& stagesInOrder);
Table processesTable(const Profile& profile, const Focus& focus = {});

}  // namespace stagescope::io
