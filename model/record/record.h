// The work of `stagescope record`.
#pragma once

#include <optional>

#include "model/table/files.h"

namespace stagescope {

struct RecordRequest {
    enum class IfPresent { Refuse, Append, Replace };

    Path folder;
    std::optional<std::string> stage;  // with none, each Python command is a stage
    std::vector<std::string> command;
    IfPresent ifPresent = IfPresent::Refuse;
    bool traceIo = false;
};

struct RecordResult {
    /// The command's, or minus the signal that ended it. 1 if it succeeded and the recording did not.
    int exitCode = 0;
    std::vector<std::string> remarks;  // sentences for the user, such as why no profile was written
};

/// Runs the command under the profilers, with this process's standard streams, and passes signals on to it.
/// Call it before any thread has been started. Throws Failure, before running anything, if it cannot record.
RecordResult record(const RecordRequest& request);

}  // namespace stagescope
