// The threads that libraries start for themselves, and that run no Python.
#pragma once

#include <map>
#include <set>

#include "sampling/thread_clock.h"

namespace recorder {

class NativeThreads {
public:
    struct Work {
        bool isUnderWay = false;  // one of them is ready to run, or they were busy
        Nanoseconds used = 0;     // by all of them
        Nanoseconds queued = 0;   // the part of the span in which none of them had a core
    };

    /// What they did in the last `span`. Call it for each sample, or else forget().
    Work look(const std::set<pid_t>& pythonThreads, Nanoseconds span);

    void forget() { clocks_.clear(); }

private:
    std::map<pid_t, ThreadClock> clocks_;
    bool wasUnderWay_ = false;
};

}  // namespace recorder
