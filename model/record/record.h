// The work of `stagescope record`.
#pragma once

#include <map>
#include <optional>

#include "model/table/files.h"

namespace stagescope {

using Environment = std::map<std::string, std::string>;

struct RecordRequest {
    enum class IfPresent { Refuse, Append, Replace };

    Path folder;
    std::optional<std::string> stage;  // with none, each Python command is a stage
    std::vector<std::string> command;
    IfPresent ifPresent = IfPresent::Refuse;
    bool traceIo = false;
    std::size_t repeats = 0;
    std::vector<std::string> outputs;  // patterns
    Path input;                        // for the command to read, instead of our standard input
    bool printsToErrors = false;       // what the command prints goes to our standard error
};

struct RecordResult {
    /// The command's, or minus the signal that ended it. 1 if it succeeded and the recording did not.
    int exitCode = 0;
    std::vector<std::string> remarks;  // sentences for the user, such as why no profile was written
    std::vector<std::string> stages;   // that it left figures of
};

/// Runs the command under the profilers, with this process's standard streams, and passes signals on to it.
/// Call it before any thread but its own has been started. Throws Failure, before running anything, if it
/// cannot record.
RecordResult record(const RecordRequest& request);

}  // namespace stagescope
