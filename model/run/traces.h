#pragma once

#include "model/run/run.h"

namespace stagescope {

/// Adds traces to a run that has its profiles, reusing those of `previous` that are unchanged.
void addTraces(Run& run, const std::vector<Path>& files, const Manifests& manifests, const Run* previous,
               Progress& progress, bool keepCalls);

/// Sets the run's stages, in the order they started, and counts its processes.
void listStages(Run& run);

}  // namespace stagescope
