// What `stagescope record` is asked to do.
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
    std::size_t repeats = 0;           // that are to follow
    std::vector<std::string> outputs;  // patterns
    Path input;                        // for the command to read, instead of our standard input
    bool printsToErrors = false;       // what the command prints goes to our standard error
    bool isTrial = false;              // it prints nowhere, and nothing is kept of it outside its folder
    std::string hashSeed;              // for Pythons that are given none; empty for one of their own choice
};

}  // namespace stagescope
