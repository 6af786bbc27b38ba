// When each stage and process of a run was running, for the Overview to draw.
#pragma once

#include "model/run/scope.h"

namespace stagescope {

/// Times are in seconds from the first start.
struct Schedule {
    struct Span {
        std::string process;  // its key
        std::string description;
        double begin = 0, end = 0;
        int level = 0;  // processes that ran at once have different ones
    };

    struct Stage {
        std::string name;
        std::vector<Span> spans;
        int levels = 0;
    };

    std::vector<Stage> stages;  // as they started; one with no known start is left out
    double seconds = 0;
    bool leavesOutPauses = false;  // long ones in which nothing ran, as between two commands

    static Schedule of(const Scope& scope);
};

}  // namespace stagescope
