// The commands behind the user's own recordings. They are kept in the user's state folder and never in a run,
// so that a run from someone else can neither start a command nor reveal one.
#pragma once

#include "model/record/file_stamps.h"
#include "model/record/record_request.h"
#include "model/record/variables.h"

namespace stagescope {

struct KeptCommand {
    std::string id;         // of its recording
    RecordRequest request;  // with no input if that came through a pipe
    Path workingFolder;
    KeptVariables variables;
    std::vector<std::string> stages;  // that it recorded
    Footprint footprint;
    std::map<Path, InputStamp> inputs;  // as they were when it had ended
    std::map<Path, std::string> code;   // the SHA-256 of each Python file; empty if it was edited meanwhile
};

/// Throws Failure.
void keepCommand(const KeptCommand& command);

/// In the order in which they are to run again. Throws Failure, naming the stage, if one is not known or
/// would run other code than that beside the run.
std::vector<KeptCommand> commandsOf(const Path& runFolder);

}  // namespace stagescope
