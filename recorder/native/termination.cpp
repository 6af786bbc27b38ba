#include "termination.h"

#include <pthread.h>
#include <unistd.h>

#include <atomic>
#include <csignal>

#include "helper.h"

namespace recorder::termination {
namespace {

std::atomic<int> postponements = 0;
std::atomic<bool> isWaiting = false;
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

void onSignal(int /*number*/) {
    if (getpid() != owner) return terminate();
    isWaiting = true;
    if (postponements == 0) terminate();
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
    if (--postponements == 0 && isWaiting) terminate();
}

void forget() {
    postponements = 0;
    isWaiting = false;
}

}  // namespace recorder::termination
