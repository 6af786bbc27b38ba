// Follows the memory that a command's processes hold together. No process can tell that of itself.
#pragma once

#include <set>

#include "model/record/processes/process_files.h"
#include "model/run/manifest/held_memory.h"

namespace stagescope {

class MemoryWatch {
public:
    /// `commandStage` gets the processes that no recorded Python started.
    MemoryWatch(Path scratch, std::string commandStage);

    /// Call it again and again while the command runs, and once after. Returns for how long to rest.
    std::chrono::nanoseconds look();

    /// None if the stage was never seen, or if what its processes share could not be told.
    [[nodiscard]] std::optional<HeldMemory> heldBy(const std::string& stage) const;

    [[nodiscard]] bool hasEnded(pid_t process) const { return !processes_.contains(process); }

    /// Of one that has ended, in seconds since 1970.
    [[nodiscard]] std::optional<double> lastSeenAlive(pid_t process) const;

    /// Whether it ended just as the kernel killed a process for lack of memory. None if that cannot be told.
    [[nodiscard]] std::optional<bool> wasKilledForMemory(pid_t process) const;

private:
    struct Watched {
        std::string stage;
        HeldBytes resident;
        double anonymous = 0;  // resident, and neither of a file nor of a block that is made for sharing
        HeldBytes share;       // of all that it holds, when that was last measured
        double anonymousThen = 0;
    };

    void list(pid_t process, std::string stage, std::map<pid_t, Watched>& found) const;
    void shareOut();
    void readShares();
    void noteKills(const std::map<pid_t, Watched>& present);

    Path scratch_;
    std::string commandStage_;
    std::map<pid_t, Watched> processes_;
    std::map<std::string, HeldMemory> held_;
    double lastLook_ = 0, nextSharing_ = 0, lastKill_ = 0;  // in seconds since 1970
    double mostShared_ = 0;                                 // the highest sum of shares so far
    bool knowsShares_ = true;
    std::optional<double> kills_;
    std::set<pid_t> killed_;
    std::map<pid_t, double> lastSeenAlive_;
};

}  // namespace stagescope
