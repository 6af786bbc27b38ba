// Tables about the stages and processes of traces.
#pragma once

#include "model/io/call_tables.h"

// These share keys and some columns with their twins for Daffodil, so that the two can be joined.
namespace stagescope::io {

Table totalsTable(const Traces& traces);
Table stagesTable(const Traces& traces, const std::vector<std::string>& stagesInOrder);
Table processesTable(const Traces& traces, const Focus& focus = {});

}  // namespace stagescope::io
