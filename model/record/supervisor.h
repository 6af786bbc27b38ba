// Runs the recorded command and passes signals on to it.
#pragma once

#include <csignal>
#include <map>

#include "model/record/record.h"

namespace stagescope {

using Environment = std::map<std::string, std::string>;

/// Stands between the user and a command as if it were not there. From its construction on, the signals that
/// would end this process wait for the command instead.
class Supervisor {
public:
    Supervisor();

    struct Ending {
        int exitCode = 0;  // minus the signal's number if one ended it; 126 or 127 if it could not start
        std::string whyNotRun;
        bool leftProcesses = false;  // it succeeded, but something that it started is still running
    };

    /// `additions` go on top of our own environment.
    Ending run(const std::vector<std::string>& command, const Environment& additions);

private:
    sigset_t awaited_{};
    sigset_t originalMask_{};
};

}  // namespace stagescope
