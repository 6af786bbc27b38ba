#include "sampling/native_threads.h"

#include <algorithm>

#include "base/files.h"

namespace recorder {

NativeThreads::Work NativeThreads::look(const std::set<pid_t>& pythonThreads, Nanoseconds span) {
    std::map<pid_t, ThreadClock> present;
    std::vector<ThreadClock*> busiestFirst;
    Work work;
    for (const pid_t thread : files::numbersIn("/proc/self/task")) {
        if (thread == thisThread() || pythonThreads.count(thread) > 0) continue;
        present.insert(clocks_.extract(thread));
        ThreadClock& clock = present.try_emplace(thread, thread).first->second;
        clock.advance();
        work.used += clock.used();
        busiestFirst.push_back(&clock);
    }
    clocks_.swap(present);
    std::sort(busiestFirst.begin(), busiestFirst.end(),
              [](const ThreadClock* one, const ThreadClock* other) { return one->used() > other->used(); });
    for (ThreadClock* clock : busiestFirst) {
        // Asking each idle thread would be slow, so those are asked only while work was last seen.
        if (clock->stoodStill() && !wasUnderWay_) break;
        const std::optional<ThreadState> state = stateOf(clock->thread());
        if (!state || !state->isRunnable) continue;
        work.isUnderWay = true;
        work.queued = work.used < span ? std::min(clock->takeQueued(span, false), span - work.used) : 0;
        break;
    }
    // Work that they hand to one another can slip past those looks.
    work.isUnderWay = work.isUnderWay || work.used > span / 2;
    wasUnderWay_ = work.isUnderWay || work.used > 0;
    return work;
}

}  // namespace recorder
