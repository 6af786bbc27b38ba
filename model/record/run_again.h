// Records the stages of a run once more, as they were run: the first half of `stagescope prove`.
#pragma once

#include "model/record/record.h"

namespace stagescope {

struct RerunRequest {
    Path before, after;
    std::optional<std::size_t> repeats;  // with none, as many as before
    bool replaces = false;
};

/// Stops at a command that fails, and returns its exit code as record() does. `say` gets sentences for the
/// user. Throws Failure, before running anything, if the commands are not known or `after` is in use.
int runAgain(const RerunRequest& request, const std::function<void(const std::string&)>& say);

}  // namespace stagescope
