// Makes candidates of a run's patches and of the safe rewrites of its code.
#pragma once

#include "model/advice/patching.h"
#include "model/source/source_files.h"
#include "model/tune/candidate.h"
#include "model/tune/pipeline.h"

namespace stagescope::tune {

/// One for each form of each patch. A patch that several findings share comes once.
std::vector<Candidate> candidatesOf(const advice::Advice& advice, const advice::Findings& findings);

/// The patches, the largest saving first, and then the rewrites. The run is of the source with `served`.
std::vector<Candidate> candidatesOf(const Pipeline& pipeline, const RunPtr& run, const SourceTexts& served,
                                    const Say& say);

}  // namespace stagescope::tune
