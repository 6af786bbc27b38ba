// The one list of subcommands. Each has a file in this folder.
#pragma once

#include "app/command.h"

namespace stagescope {

/// What the program does with no subcommand.
Command windowCommand();

Command combineCommand();
Command showCommand();
Command compareCommand();
Command diffCommand();
Command recordCommand();
Command proveCommand();
Command tuneCommand();
Command reportCommand();
Command adviseCommand();
Command optimizeCommand();
Command exportCommand();
Command traceCommand();
Command sampleCommand();

inline constexpr std::array subcommands = {
    combineCommand, showCommand,   compareCommand,  diffCommand,   recordCommand, proveCommand, tuneCommand,
    reportCommand,  adviseCommand, optimizeCommand, exportCommand, traceCommand,  sampleCommand};

}  // namespace stagescope
