// Rehearses recorded commands with no recorder, to time their stages and to see which outputs vary.
#pragma once

#include "model/proof/rehearser.h"

namespace stagescope {

/// Adds each repeat to the run as it ends, and stops at one that does not count. `inspect` gets the first
/// few, whose contents are digested. Returns false if one failed. Throws Failure and Interrupted.
bool addRepeats(Rehearser& rehearser, const Start& start, const Path& runFolder, std::size_t count,
                const Say& say, const std::function<void(const Take&)>& inspect = {});

/// The repeats of `record --repeat`. Whatever prevents them is only said, as the recording is whole without.
void repeatRecording(const KeptCommand& command, const Permissions& permissions, const Say& say);

}  // namespace stagescope
