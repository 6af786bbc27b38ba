// What the recorder says of one process in one stage.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include "model/run/costs.h"

namespace stagescope::recording {

/// Each number that stands for a path or an origin has been checked.
struct RecordedProcess {
    enum class State { Running, Ended, Failed };

    struct Origin {
        Costs::Id path = 0;
        std::string how;
    };

    struct Calls {
        Costs::Id path = 0;
        std::string library, method;
        std::optional<std::size_t> on;
        std::vector<std::size_t> took;
        std::string read, wrote;
        std::int64_t calls = 0, rows = 0, mostRows = 0, tables = 0, raised = 0;
        double seconds = 0;
    };

    struct AliveTables {
        std::size_t origin = 0;
        std::int64_t tables = 0, rows = 0, bytes = 0;
    };

    /// The sampled time of its threads. Each sample is of one kind.
    struct Times {
        double working = 0, waiting = 0, importing = 0, recording = 0;
    };

    std::string id, stage, host, python;
    std::int64_t pid = 0;
    State state = State::Running;
    double start = 0, end = 0;  // on the calendar
    double seconds = 0, cpuSeconds = 0;
    std::optional<std::int64_t> peakBytes;
    std::filesystem::path file;

    Costs costs;
    std::optional<Times> times;  // none without a sample
    std::vector<Origin> origins;
    std::vector<Calls> calls;
    std::vector<AliveTables> aliveAtPeak;
};

using RecordedProcessPtr = std::shared_ptr<const RecordedProcess>;

}  // namespace stagescope::recording
