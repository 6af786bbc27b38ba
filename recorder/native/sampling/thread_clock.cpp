#include "sampling/thread_clock.h"

#include <algorithm>
#include <utility>

namespace recorder {
namespace {

constexpr Nanoseconds mostDebt = 12 * millisecond;  // some systems count processor time in ticks of 10 ms

}  // namespace

ThreadClock::ThreadClock(pid_t thread) : thread_(thread), accountedFor_(queuedTimeOf(thread)) {}

void ThreadClock::advance() {
    const Nanoseconds before = std::exchange(cpuTime_, cpuTimeOfThread(thread_));
    used_ = before == 0 ? 0 : std::max<Nanoseconds>(0, cpuTime_ - before);
    unclaimed_ += before == 0 ? std::min(cpuTime_, mostDebt) : used_;
    stoodStill_ = before > 0 && cpuTime_ == before;
}

/// The kernel adds a stay in the queue only once it is over. So a thread that has not moved is taken to be in
/// one, and what is learnt late is made up for in the next samples.
Nanoseconds ThreadClock::takeQueued(Nanoseconds span, bool wasWaiting) {
    constexpr Nanoseconds mostToMakeUp = 50 * millisecond;
    if (!accountedFor_) return 0;
    if (stoodStill_) {
        *accountedFor_ += span;
        return span;
    }
    const Nanoseconds total = queuedTimeOf(thread_).value_or(0);
    // Any more than this was in samples that have already been given to the wait.
    const Nanoseconds most = wasWaiting ? std::max<Nanoseconds>(0, span - used_) : span + mostToMakeUp;
    const Nanoseconds owed = std::clamp<Nanoseconds>(total - *accountedFor_, 0, most);
    const Nanoseconds queued = std::min(owed, span);
    accountedFor_ = total - owed + queued;
    return queued;
}

Nanoseconds ThreadClock::takeExcess(Nanoseconds work) {
    if (cpuTime_ == 0) return 0;
    const Nanoseconds borneOut = std::clamp<Nanoseconds>(unclaimed_ + mostDebt, 0, work);
    unclaimed_ -= borneOut;
    return work - borneOut;
}

}  // namespace recorder
