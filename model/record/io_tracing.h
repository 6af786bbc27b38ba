// Sets a command up to be traced by DFTracer.
#pragma once

#include "model/record/processes/supervisor.h"
#include "model/record/stage/staging.h"

namespace stagescope {

/// The preload library of the DFTracer that is installed for the command's Python. Throws Failure.
Path findDftracer(const std::vector<std::string>& command);

/// The variables that make a command write traces named after `stage` into the staging folder.
Environment tracingEnvironment(const Path& library, const Staging& staging, const std::string& stage,
                               const Path& scratch);

}  // namespace stagescope
