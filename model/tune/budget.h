// Ends a search after some time, in the same way as Ctrl-C.
#pragma once

#include <chrono>
#include <ctime>
#include <optional>

namespace stagescope::tune {

class Budget {
public:
    /// The time counts from now. With none, it never runs out.
    explicit Budget(std::optional<double> seconds) : seconds_(seconds) {}
    Budget(const Budget&) = delete;
    Budget& operator=(const Budget&) = delete;
    ~Budget() { disarm(); }

    /// From now on this process gets SIGINT when the time is up. A Supervisor must be holding that back.
    void arm();
    void disarm();

    [[nodiscard]] double secondsSpent() const;
    [[nodiscard]] bool hasLessThan(double seconds) const {
        return seconds_ && *seconds_ - secondsSpent() < seconds;
    }

private:
    std::optional<double> seconds_;
    std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
    std::optional<timer_t> timer_;
};

}  // namespace stagescope::tune
