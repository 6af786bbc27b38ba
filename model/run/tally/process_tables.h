// The columns that table calls add to the tables of stages and processes.
#pragma once

#include <span>

#include "model/run/tally/table_calls.h"

namespace stagescope::tally {

/// One row: all of them together.
Table totalsTable(const TableCalls& calls);

/// In the order they started. A stage's key is its name.
Table stagesTable(const TableCalls& calls);

Table processesTable(std::span<const Caller> callers, const TableCalls& calls);

}  // namespace stagescope::tally
