// Stretches of time, in nanoseconds on the clock of the files that gave them.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

namespace stagescope {

/// Half-open.
struct Interval {
    std::int64_t begin = std::numeric_limits<std::int64_t>::max();
    std::int64_t end = std::numeric_limits<std::int64_t>::min();

    [[nodiscard]] bool holds(std::int64_t time) const { return begin <= time && time < end; }
    [[nodiscard]] double seconds() const {
        return end > begin ? (static_cast<long double>(end) - begin) / 1e9L : 0;
    }
    void cover(const Interval& other) { *this = {std::min(begin, other.begin), std::max(end, other.end)}; }
    [[nodiscard]] Interval within(const Interval& other) const {
        return {std::max(begin, other.begin), std::min(end, other.end)};
    }
    bool operator==(const Interval&) const = default;
};

/// Whether a time is on the calendar. DFTracer's first versions counted from the start of the process
/// instead.
inline bool isCalendarTime(std::int64_t nanoseconds) {
    return nanoseconds >= 100'000'000'000'000'000;  // three years
}

inline double inSeconds(std::int64_t nanoseconds) {
    return static_cast<double>(nanoseconds) / 1e9;
}

/// Covers intervals, leaving out those whose clocks start at 0 if any other is on the calendar.
class TimeAxis {
public:
    void cover(const Interval& interval) {
        (isCalendarTime(interval.begin) ? onCalendar_ : offCalendar_).cover(interval);
    }
    [[nodiscard]] Interval span() const { return onCalendar_ != Interval() ? onCalendar_ : offCalendar_; }

private:
    Interval onCalendar_, offCalendar_;
};

}  // namespace stagescope
