#include "sampling/sampler.h"

#include <unistd.h>

#include <utility>

#include "announcements.h"
#include "sampling/awaits.h"
#include "stacks/interpreter_signs.h"

namespace recorder {
namespace {

void addTime(Part& part, const SampledThread& thread, Nanoseconds clock, Nanoseconds span) {
    const auto add = [&](Activity activity, Nanoseconds time) {
        part.timeline.addSample({thread.stack.path, activity, thread.id() == getpid()},
                                clock - part.clockAtStart, span, time);
    };
    add(thread.isHelped ? Activity::Working : thread.activity, span - thread.queued - thread.waited);
    add(Activity::Waiting, thread.waited);
    add(Activity::Queued, thread.queued);
    add(Activity::ParallelWork, thread.parallelWork);
    if (thread.stack.isInEventLoop && thread.activity == Activity::Waiting)
        awaits::noteWait(thread, part, clock, span);
}

}  // namespace

Sampler::Sampler(PyInterpreterState* interpreter, bool mayOpenPipe, Nanoseconds lastSample)
    : interpreter_(interpreter), memory_(mayOpenPipe), lastSample_(lastSample) {}

void Sampler::look(Address state, SampledThread& thread) {
    const bool wasWaiting = thread.activity == Activity::Waiting;
    thread.isHelped = false;
    thread.parallelWork = thread.faults = 0;
    thread.clock.advance();
    if (!thread.clock.stoodStill()) {
        const bool isBookkeeping =
            bookkeeper.load(std::memory_order_relaxed) == memory_.at(state + layout.threadHandle);
        const std::optional<ReadStack> read = stacks_.read(state, thread.stack.outermostCode);
        thread.stack = read.value_or(thread.stack);
        const ThreadState seen = stateOf(thread.id()).value_or(ThreadState{2 * thread.clock.used() > span_});
        thread.activity = isBookkeeping                                ? Activity::Recording
                          : !seen.isRunnable                           ? Activity::Waiting
                          : signs::isCollectingGarbage(memory_, state) ? Activity::Collecting
                                                                       : Activity::Working;
        thread.faults = seen.faults - std::exchange(thread.faultsSoFar, seen.faults);
        thread.holdsGlobalLock = signs::holdsGlobalLock(memory_, state);
        thread.movedAt = clock_;
        thread.waitsForThread = !seen.isRunnable && waitsForAnotherThread(thread.id());
        const bool isAtWork = seen.isRunnable || !thread.stack.endsInStandardLibrary;
        if (read && read->path != none && read->ownLine == none && isAtWork && thread.id() != getpid()) {
            const std::lock_guard lock(ledger.lock);
            thread.stack.path = ledger.belowClient(thread.id(), read->path);
        }
    }
    thread.queued = thread.waited = 0;
    if (thread.activity == Activity::Waiting) {
        thread.waitedAt = clock_;
        return;
    }
    thread.queued = thread.clock.takeQueued(span_, wasWaiting);
    const bool waitsAtTimes = clock_ - thread.waitedAt < second / 10;
    (waitsAtTimes ? thread.waited : thread.queued) += thread.clock.takeExcess(span_ - thread.queued);
}

/// A wait in the standard library is for a Python thread, whose own samples have that work. One in the user's
/// own line may be for a lock or a queue, so it comes last, with that of an event loop.
std::vector<SampledThread*> Sampler::likelyUsersOfNativeThreads() {
    constexpr Nanoseconds longestWaitForGlobalLock = 10 * millisecond;  // before Python asks for it again
    const bool isLockInUse = std::any_of(threads_.begin(), threads_.end(),
                                         [](const auto& entry) { return entry.second.holdsGlobalLock; });
    std::vector<SampledThread*> waitInLibrary, workAlong, waitInOwnLine;
    for (auto& [key, thread] : threads_) {
        if (thread.stack.isInEventLoop && thread.activity == Activity::Waiting)
            waitInOwnLine.push_back(&thread);
        if (thread.stack.path == none || thread.stack.isInEventLoop || thread.stack.endsInStandardLibrary)
            continue;
        if (thread.activity == Activity::Working && !thread.holdsGlobalLock) workAlong.push_back(&thread);
        if (thread.waitsForThread && (!isLockInUse || clock_ - thread.movedAt >= longestWaitForGlobalLock))
            (thread.stack.endsInLibrary ? waitInLibrary : waitInOwnLine).push_back(&thread);
    }
    return !waitInLibrary.empty() ? waitInLibrary : !workAlong.empty() ? workAlong : waitInOwnLine;
}

void Sampler::creditNativeThreads() {
    const std::vector<SampledThread*> users = likelyUsersOfNativeThreads();
    if (!users.empty()) lastHelped_ = clock_;
    if (clock_ - lastHelped_ > second) return nativeThreads_.forget();
    std::set<pid_t> pythonThreads;
    for (const auto& [key, thread] : threads_) {
        if (thread.stack.path != none) pythonThreads.insert(thread.id());
    }
    const NativeThreads::Work work = nativeThreads_.look(pythonThreads, span_);
    for (SampledThread* thread : users) {
        const Nanoseconds share = work.used / static_cast<int>(users.size());
        if (thread->activity == Activity::Working) {
            thread->parallelWork = share;
        } else if (work.isUnderWay) {
            thread->isHelped = true;
            thread->queued = work.queued;
            thread->parallelWork = std::max<Nanoseconds>(0, share - span_);
        }
    }
}

void Sampler::begin() {
    clock_ = now();
    span_ = clock_ - lastSample_;
    memoryCauses_.measure(stacks_);
}

void Sampler::sample() {
    constexpr std::size_t mostThreads = 10'000;  // a list that is read while it changes may have no end
    begin();
    memory_.forgetPages();
    decltype(threads_) present;
    for (Address state = addressOf(exports.firstThread(interpreter_)); state && present.size() < mostThreads;
         state = memory_.at(state + Layout::nextThread)) {
        const auto id = memory_.at<pid_t>(memory_.at(state + layout.threadHandle) + layout.threadId);
        const std::pair key(state, id);
        if (present.count(key) > 0) break;
        present.insert(threads_.extract(key));
        look(state, present.try_emplace(key, id).first->second);
    }
    threads_.swap(present);
    creditNativeThreads();
    std::vector<const SampledThread*> inPython;
    for (const auto& [key, thread] : threads_) {
        if (thread.stack.path != none) inPython.push_back(&thread);
    }
    enter(inPython);
}

void Sampler::sampleExit() {
    begin();
    const std::pair key(Address{0}, getpid());
    SampledThread& main = threads_.try_emplace(key, getpid()).first->second;
    main.clock.advance();
    const bool isWorking = stateOf(main.id()).value_or(ThreadState{true}).isRunnable;
    main.activity = isWorking ? Activity::Working : Activity::Waiting;
    main.waited = 0;
    main.queued = isWorking ? main.clock.takeQueued(span_, false) : 0;
    {
        const std::lock_guard lock(ledger.lock);
        main.stack.path = ledger.tree.below(none, ledger.tree.functionId({"", "(Python exiting)"}), 0);
    }
    enter({&main});
}

void Sampler::enter(const std::vector<const SampledThread*>& threads) {
    const std::lock_guard lock(ledger.lock);
    announcements::catchUp();
    for (const SampledThread* thread : threads) {
        if (thread->id() == getpid()) {
            const bool waits = thread->waitsForThread && thread->stack.endsInStandardLibrary;
            ledger.lineThatWaits = waits ? thread->stack.ownLine : none;
        }
        if (Part* part = ledger.stages.partOf(thread->id())) addTime(*part, *thread, clock_, span_);
    }
    memoryCauses_.enter(threads, clock_);
    lastSample_ = clock_;
}

}  // namespace recorder
