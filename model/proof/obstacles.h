// What stands in the way of running a run's commands again, and what the user has allowed.
#pragma once

#include "model/record/kept_commands.h"

namespace stagescope {

struct Permissions {
    bool allowsNetwork = false;
    bool isInPlace = false;  // the commands run among the real files
    std::vector<std::string> acceptedVariables;
};

/// How often the commands would run.
struct ExecutionCount {
    std::size_t fewest = 0;
    std::optional<std::size_t> most;  // none if that depends on what they show
};

struct Obstacles {
    /// Finds them. It tries a small rehearsal, unless `permissions` do without. A process that has
    /// threads or children of its own must not start one for that.
    static Obstacles of(const std::vector<KeptCommand>& commands, const Permissions& permissions,
                        ExecutionCount executions, bool mayStartProcess = true);

    /// Sentences. No permission lifts these.
    std::vector<std::string> firm;

    struct Question {
        std::string sentence;
        std::vector<std::string> options;  // that give the permission
        std::string meaning;               // completes "Give the options ..."
    };
    std::vector<Question> questions;

    /// The firm ones, or else the questions with their options. Empty if there is none.
    [[nodiscard]] std::string inWords() const;
};

}  // namespace stagescope
