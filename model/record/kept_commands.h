// The commands behind the user's own recordings. They are kept in the user's state folder and never in a run,
// so that a run from someone else can neither start a command nor reveal one.
#pragma once

#include "model/record/record.h"
#include "model/run/manifest.h"

namespace stagescope {

struct KeptCommand {
    RecordRequest request;  // with no input if that came through a pipe
    Path workingFolder;
    Environment environment;          // without secrets, and what belongs to one login
    std::vector<std::string> stages;  // that it recorded
};

/// Those of this process that are neither secret nor belong to one login.
Environment variablesToKeep();

/// Of the command that has just run in this process's folder and environment. Throws Failure.
void keepCommand(const std::string& recordingId, const RecordRequest& request,
                 const std::vector<std::string>& stages);

/// In the order in which they are to run again. Throws Failure, naming the stage, if one is not known or
/// would run other code than that beside the run.
std::vector<KeptCommand> commandsOf(const Path& runFolder);

}  // namespace stagescope
