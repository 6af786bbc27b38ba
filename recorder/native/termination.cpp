#include "termination.h"

#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "base/system.h"
#include "sampling/helper.h"

namespace recorder::termination {
namespace {

/// A fork can wait for ever on one of the program's locks, and a write on a file server.
constexpr Nanoseconds longestPostponement = 3 * second;

std::atomic<int> postponements = 0;
std::atomic<Nanoseconds> waitingSince = 0;  // 0 if no signal has come
std::atomic<pid_t> owner = 0;

void terminate() {
    if (getpid() == owner && helper::isRunning()) helper::finishForSignal();
    std::signal(SIGTERM, SIG_DFL);
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, SIGTERM);
    pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
    std::raise(SIGTERM);
}

void signalAgainLater() {
    sigevent event{};
    event.sigev_notify = SIGEV_SIGNAL;
    event.sigev_signo = SIGTERM;
    const itimerspec delay{{}, {longestPostponement / second, 0}};
    int timer = 0;
    if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0)
        syscall(SYS_timer_settime, timer, 0, &delay, nullptr);
}

void onSignal(int /*number*/) {
    if (getpid() != owner) return terminate();
    if (waitingSince == 0) waitingSince = now();
    if (postponements == 0 || now() - waitingSince >= longestPostponement) return terminate();
    signalAgainLater();
}

}  // namespace

void arm() {
    owner = getpid();
    struct sigaction action{};
    sigaction(SIGTERM, nullptr, &action);
    // The first process of a container ignores a signal that has no handler.
    if (action.sa_handler != SIG_DFL || owner == 1) return;
    action.sa_handler = onSignal;
    action.sa_flags = SA_RESTART | SA_ONSTACK;
    sigaction(SIGTERM, &action, nullptr);
}

void postpone() {
    ++postponements;
}

void allow() {
    if (--postponements == 0 && waitingSince != 0) terminate();
}

void forget() {
    postponements = 0;
    waitingSince = 0;
}

}  // namespace recorder::termination
