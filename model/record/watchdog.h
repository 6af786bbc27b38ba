// Keeps the recorder's signal handler from making a process unkillable.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>
#include <optional>
#include <set>

#include "model/table/files.h"

namespace stagescope {

/// Ends a recorded process that got SIGTERM but cannot act on it, because C code holds Python's global lock.
/// Without our handler it would have died at once, and a pool waiting for it would wait for ever.
/// It reads the journals that resources/python/hook/_stagescope/signals.py keeps.
class Watchdog {
public:
    explicit Watchdog(Path scratch) : scratch_(std::move(scratch)) {}

    /// Returns whether any recorded process is still alive.
    bool patrol();
    [[nodiscard]] bool killed(pid_t process) const { return killed_.contains(process); }

private:
    struct Journal {
        off_t read = 0;
        bool armed = false;
        bool ending = false;
        std::optional<std::chrono::steady_clock::time_point> terminatedAt;
    };

    bool inspect(const Path& file, int descriptor);

    Path scratch_;
    std::map<Path, Journal> journals_;
    std::set<pid_t> killed_;
};

}  // namespace stagescope
