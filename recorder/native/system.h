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

/// Whether it is running, or would be if a core were free. None without /proc.
std::optional<bool> isRunnable(pid_t thread);

// Both are 0 without /proc.
std::int64_t residentBytes();
std::int64_t peakResidentBytes();

std::string hostName();

/// 96 random bits in hex.
std::string randomId();

}  // namespace recorder
