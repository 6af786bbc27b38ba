// Corrects the samples of lines that make very short table calls.
#pragma once

#include "model/run/recorded/process.h"

namespace stagescope::recording {

/// A sample that is taken as a call begins or ends sees only the calling line. The calls' time is known
/// exactly, so as much of it as their samples lack is moved to them from that line's own code.
void creditShortCalls(RecordedProcess& process);

}  // namespace stagescope::recording
