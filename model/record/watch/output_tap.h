// Keeps what a command prints, where that can be done without the command or its reader noticing.
#pragma once

#include <optional>

#include "model/table/files.h"

namespace stagescope {

/// A file is read afterwards, and anything else is passed through a process of our own. A terminal is left
/// alone, as programs print differently to one.
class OutputTap {
public:
    /// For a command that is to print to this descriptor of ours. The copy lies in `folder`, with no name.
    static OutputTap of(int stream, const Path& folder);

    /// For one that is to print to a pipe, whose content goes on to the descriptor; or nowhere, if that is
    /// -1.
    static OutputTap leadingTo(int descriptor, const Path& folder, std::int64_t mostBytes = INT64_MAX);

    OutputTap(const OutputTap&) = delete;
    OutputTap& operator=(const OutputTap&) = delete;
    ~OutputTap();

    /// What the command is to print to; -1 for our own stream.
    [[nodiscard]] int descriptor() const { return pipe_; }

    /// Once the command has ended. It is valid while this lives. None if it is not known.
    std::optional<std::string_view> finish();

private:
    OutputTap(int pipe, int relay, int file, std::int64_t offset)
        : pipe_(pipe), relay_(relay), file_(file), offset_(offset) {}

    int pipe_;
    int relay_;  // a socket to the process that passes the pipe on
    int file_;   // has what was printed, from the offset on
    std::int64_t offset_;
    std::string_view mapped_;
};

/// Whether our standard output and error are one pipe or file, in which their order must be kept.
bool shareDestination();

}  // namespace stagescope
