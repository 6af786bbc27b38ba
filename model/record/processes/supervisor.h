// Runs the recorded command and passes signals on to it.
#pragma once

#include <chrono>
#include <csignal>
#include <map>

#include "model/table/files.h"

namespace stagescope {

using Environment = std::map<std::string, std::string>;

/// Stands between the user and a command as if it were not there. From its construction on, the signals that
/// would end this process wait for the command instead.
class Supervisor {
public:
    Supervisor();

    /// Lets those signals end this process again.
    static void stepAside();

    /// Throws Interrupted if such a signal has come while no command ran.
    static void stopIfAsked();

    /// What the command has instead of our own. An empty path, or -1, leaves it that.
    struct Streams {
        Path input;
        int output = -1;
        int errors = -1;
    };

    struct Ending {
        int exitCode = 0;  // minus the signal's number if one ended it; 126 or 127 if it could not start
        std::string whyNotRun;
        bool leftProcesses = false;  // it succeeded, but something that it started is still running
        double elapsedSeconds = 0;
        double cpuSeconds = 0;     // with that of all the processes that were waited for
        double peakBytes = 0;      // of the largest of those; 0 if that cannot be told
        double heldUpSeconds = 0;  // for which a rehearsal kept it waiting
        pid_t process = 0;
        int interruption = 0;  // a signal that asked us to end meanwhile
    };

    /// Work to do while the command runs. It returns how soon it is due again.
    using Chore = std::function<std::chrono::nanoseconds()>;

    struct Launch {
        std::vector<std::string> command;
        Environment additions;  // on top of our own environment
        Streams streams;
        Chore chore;

        /// For a rehearsal: calls `spawn` in the sandbox, and returns its errno. The command then gets none
        /// of our descriptors but its streams, and what it leaves running is killed.
        std::function<int(const std::function<int()>& spawn)> confine;
    };

    Ending run(const Launch& launch);

private:
    sigset_t awaited_{};
};

/// Thrown to end the work, and then this process, as the user asked by a signal.
struct Interrupted {
    int signal;
};

/// Empty for a process that has ended.
std::vector<pid_t> childrenOf(pid_t process);

}  // namespace stagescope
