// Adds candidates to a search, and leaves out those that are not worth an execution.
#pragma once

#include "model/tune/line_times.h"
#include "model/tune/tuning.h"

namespace stagescope::tune {

/// They edit the source with all that is kept. Any that an earlier round has had is passed over. Throws
/// Failure.
void enlist(Tuning& tuning, std::vector<Candidate> candidates, int round);

/// A user's diff that edits the same code as a rule's patch is judged by the lines that the rule knows of
/// too.
void shareLinesOfPatches(Tuning& tuning);

/// Of the waiting ones, those whose lines took too little time for a gain to be measured, or do not run.
void leaveOutTrifles(Tuning& tuning, const LineTimes& times, const std::vector<KeptCommand>& commands);

}  // namespace stagescope::tune
