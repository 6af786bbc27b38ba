// The times and memory of one command that ran with no recorder.
#pragma once

#include "model/proof/rehearser.h"
#include "model/run/manifest/manifest.h"

namespace stagescope {

struct Timings {
    /// From the file that its Pythons wrote.
    Timings(const Path& file, const Supervisor::Ending& ending);

    Repeat ofCommand;
    std::map<std::string, Repeat> ofStages;
};

/// Far beyond what a take with no recorder needed: `slowdown` times as long, and twice the memory.
Limits limitsBeyond(const Take& take, double slowdown);

}  // namespace stagescope
