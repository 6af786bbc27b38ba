// Finds the Pythons of a command that pass the recorder by, so that their stage is not taken for complete.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <map>

#include "model/import/recording/reader.h"

namespace stagescope {

/// Such a Python cannot report itself, so this process's descendants are looked at from outside.
class UnrecordedPythons {
public:
    explicit UnrecordedPythons(Path scratch) : scratch_(std::move(scratch)) {}

    /// Call it again and again while the command runs. Returns for how long to rest.
    std::chrono::nanoseconds look();

    /// Those that did more than start. `commandStage` gets any that no recorded Python started.
    [[nodiscard]] std::vector<recording::Gap> gaps(const std::string& commandStage) const;

private:
    struct Python {
        std::optional<std::string> stage;
        std::string cause;
        std::chrono::nanoseconds used{};
        bool mayBeProbe = false;
    };

    /// And at its descendants.
    void lookAt(pid_t process, std::optional<std::string> stage);

    Path scratch_;
    std::map<pid_t, Python> found_;
};

/// The content of a `*.recording.json` that has nothing but this.
std::string recordingOfGap(const recording::Gap& gap);

}  // namespace stagescope
