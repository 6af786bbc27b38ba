// How long one thread has run, and how long it has stood ready to run with no core to run on.
#pragma once

#include "base/system.h"

namespace recorder {

class ThreadClock {
public:
    explicit ThreadClock(pid_t thread);

    /// Reads the processor time that it has used since the last reading.
    void advance();

    [[nodiscard]] pid_t thread() const { return thread_; }
    [[nodiscard]] Nanoseconds used() const { return used_; }
    [[nodiscard]] bool stoodStill() const { return stoodStill_; }

    /// For a thread that is ready to run now: how much of the last `span` it was queued.
    Nanoseconds takeQueued(Nanoseconds span, bool wasWaiting);

    /// How much of `work` its processor time cannot bear out. On a busy machine, samples fall too often on
    /// the moments in which threads hand over the global lock.
    Nanoseconds takeExcess(Nanoseconds work);

private:
    pid_t thread_;
    Nanoseconds cpuTime_ = 0, used_ = 0;
    Nanoseconds unclaimed_ = 0;  // processor time that no sample has counted as work
    bool stoodStill_ = false;
    std::optional<Nanoseconds> accountedFor_;  // of all its queued time; none if the kernel does not tell
};

}  // namespace recorder
