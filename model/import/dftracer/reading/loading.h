// Reads the traces of a run, so that each call is there once and belongs to a stage.
#pragma once

#include "model/import/dftracer/reading/trace_loader.h"
#include "model/io/traces.h"
#include "model/run/importer.h"

namespace stagescope::dftracer {

using namespace io;

/// Reuses the traces of the previous load whose files are unchanged. What is amiss becomes the run's
/// problems.
std::vector<StagedTrace> readTraces(Loading& loading);

}  // namespace stagescope::dftracer
