#include "sampling/helper.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>
#include <functional>
#include <random>

#include "base/files.h"
#include "resident/large_blocks.h"
#include "sampling/sampler.h"
#include "saving.h"

namespace recorder::helper {
namespace {

enum Request : int { None, Stop, Finish, Finished };

constexpr Nanoseconds samplingInterval = 4 * millisecond;
constexpr int restPerWork = 50;  // sampling and saving each take at most 2 % of a core

std::atomic<int> request = None;
std::atomic<bool> running = false;
std::atomic<bool> maySample = true;
std::atomic<pid_t> threadId = 0;
pthread_t thread;
Nanoseconds nextSnapshot = 0, earliestSnapshot = 0;
std::int64_t residentAtSnapshot = 0;

/// These move on by the length of each stop, so that many short blocks are sampled as one long one is.
Nanoseconds lastSample = 0, nextSample = 0, stoppedAt = 0;

void waitWhile(Request value, Nanoseconds longest) {
    const timespec timeout{longest / second, longest % second};
    syscall(SYS_futex, &request, FUTEX_WAIT_PRIVATE, value, &timeout);
}

void post(Request value) {
    request = value;
    syscall(SYS_futex, &request, FUTEX_WAKE_PRIVATE, INT_MAX);
}

/// Gives this thread a table of descriptors of its own, so that it neither takes nor loses one of the
/// program's.
bool leaveDescriptors() {
    constexpr long closeRange = 436;  // on every architecture; old headers lack it
    constexpr unsigned afterUnsharing = 2;
    if (syscall(closeRange, 0U, ~0U, afterUnsharing) == 0) return true;
    // gVisor and Linux before 5.9 need two steps.
    const std::string descriptors = "/proc/self/task/" + std::to_string(thisThread()) + "/fd";
    if (!files::exists(descriptors) || syscall(SYS_unshare, CLONE_FILES) != 0) return false;
    for (const int descriptor : files::numbersIn(descriptors)) syscall(SYS_close, descriptor);
    return true;
}

Nanoseconds cpuTimeOf(const std::function<void()>& work) {
    const Nanoseconds before = readClock(CLOCK_THREAD_CPUTIME_ID);
    work();
    return readClock(CLOCK_THREAD_CPUTIME_ID) - before;
}

/// A process whose memory grows fast may be about to be killed, and its last snapshot is then all that tells
/// where it was.
void saveIfDue() {
    constexpr std::int64_t leastGrowth = 32 << 20;
    const std::int64_t resident = latestResidentBytes;
    residentAtSnapshot = std::min(residentAtSnapshot, resident);
    const bool hasGrown = resident - residentAtSnapshot > std::max(leastGrowth, residentAtSnapshot / 10);
    if (now() < (hasGrown ? earliestSnapshot : nextSnapshot)) return;
    const Nanoseconds rest = restPerWork * cpuTimeOf(saveSnapshot);
    nextSnapshot = now() + std::clamp(rest, second, 30 * second);
    earliestSnapshot = std::min(nextSnapshot, now() + rest / 4);
    residentAtSnapshot = resident;
}

/// Returns when it is asked to, or when the program has no thread left.
void serve(PyInterpreterState* interpreter) {
    Sampler sampler(interpreter, leaveDescriptors(), lastSample);
    if (!sampler.works()) noteGap("this system does not let a process read its own stacks");
    const Nanoseconds cpuTimeBefore = helperCpuTime;
    std::minstd_rand dice(now());
    Nanoseconds interval = samplingInterval;
    while (true) {
        waitWhile(None, std::max<Nanoseconds>(0, nextSample - now()));
        if (request != None || (maySample && !exports.firstThread(interpreter))) break;
        const Nanoseconds cost = cpuTimeOf([&] { maySample ? sampler.sample() : sampler.sampleExit(); });
        // One sample that a busy host held up must not leave a long gap.
        interval = std::clamp((7 * interval + restPerWork * cost) / 8, samplingInterval, 2 * interval);
        helperCpuTime = cpuTimeBefore + readClock(CLOCK_THREAD_CPUTIME_ID);
        saveIfDue();
        // Uneven pauses keep it from falling into step with a loop.
        const Nanoseconds pause = sampler.needsCloseLook() ? interval / 8 : interval;
        nextSample = now() + pause / 2 + static_cast<Nanoseconds>(dice() % pause);
    }
    helperCpuTime = cpuTimeBefore + readClock(CLOCK_THREAD_CPUTIME_ID);
    lastSample = sampler.lastSample();
}

void* run(void* interpreter) {
    threadId = thisThread();
    try {
        serve(static_cast<PyInterpreterState*>(interpreter));
    } catch (const std::exception&) {
        noteGap("the recorder ran out of memory");
        while (request == None) waitWhile(None, second);
    }
    if (request == Finish) {
        endRecording(-SIGTERM);
        post(Finished);
    } else if (request == None && running.exchange(false)) {
        // A child that a thread forked ends with its last thread, which is now this one.
        endRecording(0);
    }
    return nullptr;
}

}  // namespace

void start() {
    if (running) return;
    if (nextSnapshot == 0) earliestSnapshot = nextSnapshot = now() + second / 4;
    if (stoppedAt == 0) nextSample = samplingInterval / 2;
    lastSample += now() - stoppedAt;
    nextSample += now() - stoppedAt;
    request = None;
    // With every signal blocked, it takes none that is meant for the program.
    sigset_t all;
    sigset_t before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 1U << 20U);
    running = pthread_create(&thread, &attributes, run, PyInterpreterState_Get()) == 0;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, nullptr);
    if (!running) noteGap("no thread could be started to sample it");
}

void stop() {
    if (!running.exchange(false)) return;
    if (int expected = None; request.compare_exchange_strong(expected, Stop)) post(Stop);
    const Nanoseconds askedAt = now();
    pthread_join(thread, nullptr);
    stoppedAt = std::max(askedAt, lastSample);
    // The kernel lists a thread a moment longer, and Python would warn of it at a fork.
    while (syscall(SYS_tgkill, getpid(), threadId.load(), 0) == 0) sched_yield();
}

void stopSampling() {
    maySample = false;
    largeBlocks::stopNoting();
}

void forget() {
    running = false;
    nextSnapshot = lastSample = stoppedAt = 0;
    helperCpuTime = 0;
}

bool isRunning() {
    return running;
}

void finishForSignal() {
    if (int expected = None; request.compare_exchange_strong(expected, Finish)) post(Finish);
    // The interrupted thread may hold a lock that saving needs. The last snapshot must do then.
    for (const Nanoseconds deadline = now() + 10 * second; request == Finish && now() < deadline;)
        waitWhile(Finish, second);
}

}  // namespace recorder::helper
