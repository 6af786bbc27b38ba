// The rows that table calls went through: a count of work that is the same on every machine.
#pragma once

#include "model/import/recording/process.h"

namespace stagescope::recording {

/// Sets `rowsScanned` of each of its calls.
void countRowsScanned(RecordedProcess& process);

}  // namespace stagescope::recording
