// The times and memory of one command that ran with no recorder.
#pragma once

#include "model/record/processes/supervisor.h"
#include "model/run/manifest/manifest.h"

namespace stagescope {

struct Timings {
    /// From the file that its Pythons wrote.
    Timings(const Path& file, const Supervisor::Ending& ending);

    Repeat ofCommand;
    std::map<std::string, Repeat> ofStages;
};

}  // namespace stagescope
