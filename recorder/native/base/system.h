// What the kernel says of this process: its clocks, its memory and the state of its threads.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <ctime>
#include <optional>
#include <string>

namespace recorder {

using Nanoseconds = std::int64_t;
inline constexpr Nanoseconds millisecond = 1'000'000;
inline constexpr Nanoseconds second = 1'000'000'000;

/// 0 for the clock of a thread that has ended.
inline Nanoseconds readClock(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return time.tv_sec * second + time.tv_nsec;
}

inline Nanoseconds now() {
    return readClock(CLOCK_MONOTONIC);
}

/// The kernel's id of this thread. It is remembered, so a forked child must forget it first.
pid_t thisThread();
void forgetThisThread();

Nanoseconds cpuTimeOfThread(pid_t thread);

struct ThreadState {
    bool isRunnable = false;  // it is running, or would be if a core were free
    std::int64_t faults = 0;  // of pages, in all its life
};

/// None without /proc.
std::optional<ThreadState> stateOf(pid_t thread);

/// For how long in its life it was runnable but not running. None if the kernel does not count that.
std::optional<Nanoseconds> queuedTimeOf(pid_t thread);

/// Of a thread that waits: false if that is seen to be for something else, such as a file or a timer.
bool waitsForAnotherThread(pid_t thread);

/// All but the calling one, with those that have ended.
std::int64_t pageFaultsOfOtherThreads();

/// On which this process may run.
int coreCount();

// Both are 0 without /proc.
std::int64_t residentBytes();
std::int64_t peakResidentBytes();

std::string hostName();

/// 96 random bits in hex.
std::string randomId();

}  // namespace recorder
