// What `record` noted of a stage beside its figures: its outputs and its repeats.
#pragma once

#include "model/run/run.h"

namespace stagescope {

/// By file. None unless every recording of the stage has noted them.
std::optional<std::map<std::string, OutputNote>> outputsOf(const Run& run, std::string_view stage);

/// A stage that was appended to has the sums of its recordings' repeats, and none unless each has some.
std::vector<Repeat> repeatsOf(const Run& run, std::string_view stage);

/// The same for the whole of each command, with what it did between its stages.
std::vector<Repeat> repeatsOfAllStages(const Run& run);

/// The stage that is selected, or else all of the run's, with those that left no figures.
std::vector<std::string> notedStages(const Run& run, const Selection& selection);

}  // namespace stagescope
