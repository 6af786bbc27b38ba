// Runs all the commands of a run once more, in order.
#pragma once

#include "model/proof/obstacles.h"
#include "model/proof/rehearsal.h"

namespace stagescope {

/// Gets sentences for the user.
using Say = std::function<void(const std::string&)>;

/// One pass through the commands. What it wrote is at hand while it lives.
struct Take {
    std::unique_ptr<Venue> venue;
    Path workingFolder;                 // of the first command
    std::vector<Execution> executions;  // of each command, up to one that failed
    std::vector<Path> timings;          // of each; see recorder/stagescope_recorder/_timing.py
    Path keptValues;                    // the folder that its probes wrote to, if it had any
    std::string failure;                // a clause, such as "ended with exit code 1"; empty if all went well
    bool missedHiddenFile = false;

    /// As the last command left them. Each has a stage.
    [[nodiscard]] std::vector<SeenOutput> outputs() const;
    [[nodiscard]] TimeSpan span() const {
        return {executions.front().span.begin, executions.back().span.end};
    }
    [[nodiscard]] const std::string& python() const;
};

/// The order of a set then differs between the new source and the old only if it does between the old
/// source's two takes.
std::vector<KeptCommand> withOneHashSeed(std::vector<KeptCommand> commands);

/// The methods throw Interrupted, and Failure if a rehearsal cannot be set up.
class Rehearser {
public:
    Rehearser(std::vector<KeptCommand> commands, Permissions permissions);

    [[nodiscard]] const std::vector<KeptCommand>& commands() const { return commands_; }
    [[nodiscard]] const Path& folder() const { return kit_.path(); }

    /// With no recorder. `settings` are further variables for the hook.
    Take run(const Start& start, const Environment& settings = {}, bool digestsContents = true);

    /// Into a run's folder. `recorded` gets the commands as that run has them.
    Take record(const Start& start, const Path& folder, bool replaces, std::size_t repeats, const Say& say,
                std::vector<KeptCommand>& recorded);

private:
    Take begin(const Start& start);

    std::vector<KeptCommand> commands_;
    Permissions permissions_;
    SelfClearingFolder kit_;  // has the hook and the watching library
    std::string library_;
    int takes_ = 0;
};

}  // namespace stagescope
