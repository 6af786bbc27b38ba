// Adds candidates to a search, and leaves out those that are not worth an execution.
#pragma once

#include "model/tune/line_times.h"
#include "model/tune/tuning.h"

namespace stagescope::tune {

/// They edit the source with all that is kept. Any that an earlier round has had is passed over. Throws
/// Failure.
void enlist(Tuning& tuning, std::vector<Candidate> candidates, int round);

/// Of the waiting ones, those whose lines took too little time for a gain to be measured, or do not run.
void leaveOutTrifles(Tuning& tuning, const LineTimes& times, const std::vector<KeptCommand>& commands);

}  // namespace stagescope::tune
