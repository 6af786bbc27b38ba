// Tells which threads, at which lines, made the resident memory rise.
#pragma once

#include "ledger.h"
#include "resident/large_blocks.h"
#include "sampling/sampled_thread.h"

namespace recorder {

class MemoryCauses {
public:
    /// Call it before the threads are looked at, so that their faults cover all that it sees.
    void measure(StackReader& stacks);

    /// Once for each sample. Hold the ledger's lock.
    void enter(const std::vector<const SampledThread*>& threads, Nanoseconds clock);

    /// Large blocks come and go while the peak rises. The step that keeps memory may be so short that only
    /// samples in quick succession meet it.
    [[nodiscard]] bool needsCloseLook() const { return now() < closeLookUntil_; }

private:
    Id pathThatTookMemory(const SampledThread& thread);
    void planCloseLook(const Part& part, Nanoseconds clock);
    void weigh(const std::vector<const SampledThread*>& threads);
    void addLeftBehind(Part& part, std::int64_t rest, pid_t thread) const;
    void addTo(Part& part, const std::vector<const SampledThread*>& threads, std::int64_t rest) const;
    void notePeak(Part& part, Nanoseconds clock) const;

    struct Cause {
        pid_t thread;
        Id path;
        std::int64_t faults;
    };

    /// Where a thread was last seen to run and take memory.
    struct Taker {
        Id path = none;
        Nanoseconds seenAt = 0;
    };

    largeBlocks::Measurement blocks_;
    bool blocksFitResident_ = false;  // none was freed between the two measurements
    Nanoseconds blockFreedAt_ = 0;
    std::vector<Cause> causes_;  // the latest that there were, as the kernel adds up pages with a delay
    Nanoseconds closeLookUntil_ = 0, closeLooks_ = 0;
    double bytesRisen_ = 0, faultsThen_ = 0;  // of late; a fault may take a huge page
    std::int64_t resident_ = 0, newFaults_ = 0;
    std::optional<std::int64_t> faultsSoFar_;
    std::unordered_map<pid_t, Taker> takers_;
    std::unordered_map<Id, Id> workBeforeSleep_;
};

}  // namespace recorder
