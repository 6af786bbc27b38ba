#include "model/tune/budget.h"

#include <algorithm>
#include <cmath>
#include <csignal>

#include "model/base/problem.h"

namespace stagescope::tune {

double Budget::secondsSpent() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
}

void Budget::arm() {
    if (!seconds_) return;
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGINT;
    timer_t timer{};
    if (timer_create(CLOCK_MONOTONIC, &event, &timer) != 0)
        throw Failure("The budget cannot be kept: " + systemError());
    timer_ = timer;
    const double left = std::clamp(*seconds_ - secondsSpent(), 1e-6, 1e9);  // 0 would stop the timer
    const itimerspec once{{},
                          {static_cast<time_t>(left), static_cast<long>(1e9 * (left - std::floor(left)))}};
    timer_settime(timer, 0, &once, nullptr);
}

void Budget::disarm() {
    if (timer_) timer_delete(*timer_);
    timer_.reset();
}

}  // namespace stagescope::tune
