// The time in which the processes of a stage were ready to run, but had no core.
#pragma once

#include "model/run/recorded/figures.h"

namespace stagescope::recording {

struct Queueing {
    static Queueing of(const std::vector<const Listed*>& processes);

    double queued = 0, running = 0;  // in seconds, of all their threads

    /// The part of the queued time that was due to the stage's own workers, and so would be there on an idle
    /// machine.
    double ownShare = 0;
};

}  // namespace stagescope::recording
