// Notes what a command prints, where that can be done without the command or its reader noticing.
#pragma once

#include "model/run/manifest.h"

namespace stagescope {

/// A file is read afterwards, and a pipe is passed through a process of our own. A terminal is left alone, as
/// programs print differently to anything else. So is whatever the standard error goes to as well, because
/// the order of the two would be lost.
class OutputTap {
public:
    /// For a command that is to print to our own standard output.
    static OutputTap ofOurOwn();

    /// For one that is to print to a pipe, whose content goes on to the descriptor; or nowhere, if that is
    /// -1.
    static OutputTap leadingTo(int descriptor);

    OutputTap(const OutputTap&) = delete;
    OutputTap& operator=(const OutputTap&) = delete;
    ~OutputTap();

    /// What the command is to have as its standard output; -1 for ours.
    [[nodiscard]] int descriptor() const { return pipe_; }

    /// Once the command has ended. None if it is not known.
    std::optional<OutputNote> finish();

private:
    OutputTap(int pipe, int relay, std::optional<std::int64_t> offset)
        : pipe_(pipe), relay_(relay), offset_(offset) {}

    int pipe_;
    int relay_;                           // a socket to the process that passes the pipe on
    std::optional<std::int64_t> offset_;  // in a file
};

}  // namespace stagescope
