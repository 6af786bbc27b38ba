// A Python thread, as the latest sample found it.
#pragma once

#include "sampling/thread_clock.h"
#include "sampling/timeline.h"
#include "stacks/stack_reader.h"

namespace recorder {

struct SampledThread {
    explicit SampledThread(pid_t thread) : clock(thread) {}

    [[nodiscard]] pid_t id() const { return clock.thread(); }
    [[nodiscard]] bool isIdle() const { return activity == Activity::Waiting && !isHelped; }

    ThreadClock clock;
    ReadStack stack;
    Activity activity = Activity::Waiting;
    bool holdsGlobalLock = false;
    Nanoseconds movedAt = 0, waitedAt = 0;
    bool waitsForThread = false;  // or for the global lock
    std::int64_t faultsSoFar = 0;

    // Since the sample before.
    bool isHelped = false;  // it waits for a library's own threads, which work for it
    Nanoseconds queued = 0;
    Nanoseconds waited = 0;        // although it is ready to run now
    Nanoseconds parallelWork = 0;  // of those threads, beyond what one core does
    std::int64_t faults = 0;       // each took a page of memory
};

}  // namespace recorder
