// The work of `stagescope record`.
#pragma once

#include "model/record/kept_commands.h"

namespace stagescope {

struct RecordResult {
    /// The command's, or minus the signal that ended it. 1 if it succeeded and the recording did not.
    int exitCode = 0;
    std::vector<std::string> remarks;  // sentences for the user, such as why no profile was written
    std::vector<std::string> stages;   // that it left figures of
    Execution execution;
    std::optional<KeptCommand> command;  // if the recording was saved
};

/// Runs the command under the profilers, with this process's standard streams, and passes signals on to it.
/// Call it while no other thread runs. With no venue it runs among the real files. Throws Failure, before
/// running anything, if it cannot record.
RecordResult record(const RecordRequest& request, Venue* venue = nullptr);

/// Changes the manifest of a run, in turn with any recorder. Throws Failure.
void amendManifest(const Path& runFolder, const std::function<void(Manifest&)>& amend);

}  // namespace stagescope
