// The kinds into which a recording divides the time of a thread.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stagescope {

enum class TimeKind : std::uint8_t { Tables, Own, Libraries, Collector, Imports, Waiting, Queued, Overhead };

struct TimeKindName {
    std::string_view column, title, meaning;
};

/// In the order of TimeKind.
inline constexpr std::array<TimeKindName, 8> timeKinds = {
    {{"table_seconds", "Table calls",
      "Time working inside table calls, with the functions that they call back."},
     {"own_seconds", "Own code",
      "Time working in your own code, and in the built-in functions that it calls."},
     {"library_seconds", "Libraries", "Time working in the standard library and other packages."},
     {"gc_seconds", "Garbage collector",
      "Time in which Python searched for objects that refer to one another."},
     {"import_seconds", "Imports", "Time inside imports, whether working or waiting."},
     {"waiting_seconds", "Waiting", "Time that threads spent asleep, in I/O or waiting for a lock."},
     {"queued_seconds", "Queued",
      "Time that threads were ready to run but had no core, as other programs or the stage's own workers had "
      "them all."},
     {"overhead_seconds", "Overhead (est.)", "Time that the program's threads spent in the profiler."}}};

constexpr std::size_t placeOf(TimeKind kind) {
    return static_cast<std::size_t>(kind);
}

constexpr bool isWorking(TimeKind kind) {
    return kind <= TimeKind::Collector;
}

/// Seconds of each kind.
using TimeByKind = std::array<double, timeKinds.size()>;

}  // namespace stagescope
