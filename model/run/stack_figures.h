// The figures of an input that has nothing but call stacks. Its importer needs no tables of its own.
#pragma once

#include "model/run/run.h"

namespace stagescope {

/// The stacks of one process.
struct ProcessStacks {
    std::string stage;
    std::string source;  // tells it from others of the stage, as the name of its file does
    std::optional<std::int64_t> pid;
    std::optional<double> seconds;  // how long it ran
    std::shared_ptr<const Costs> costs;
    std::set<Caveat> caveats;
};

/// Adds the processes to the run, with the metrics of their costs. One that another importer has listed
/// already is not listed again.
void addStacks(Run& run, const std::vector<ProcessStacks>& processes, const std::vector<Metric>& metrics);

}  // namespace stagescope
