#include "model/record/processes/supervisor.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <thread>

#include "model/base/problem.h"
#include "model/record/processes/group_witness.h"

namespace stagescope {
namespace {

using namespace std::chrono_literals;

std::vector<char*> pointersTo(std::vector<std::string>& texts) {
    std::vector<char*> pointers;
    pointers.reserve(texts.size() + 1);
    for (std::string& text : texts) pointers.push_back(text.data());
    pointers.push_back(nullptr);
    return pointers;
}

/// As it was before the first Supervisor.
const sigset_t& originalMask() {
    static const sigset_t mask = [] {
        sigset_t now;
        pthread_sigmask(SIG_BLOCK, nullptr, &now);
        return now;
    }();
    return mask;
}

double cpuSecondsOfChildren() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/// Returns an errno. QProcess would take over the standard streams, SIGPIPE and SIGCHLD.
int spawn(pid_t& child, const Supervisor::Launch& launch) {
    std::vector<std::string> command = launch.command;
    const Environment& additions = launch.additions;
    const Supervisor::Streams& streams = launch.streams;
    std::vector<std::string> variables;
    for (char** entry = environ; *entry; ++entry) {
        const std::string variable = *entry;
        if (!additions.contains(variable.substr(0, variable.find('=')))) variables.push_back(variable);
    }
    for (const auto& [name, value] : additions) variables.emplace_back(name).append("=").append(value);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &originalMask());
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (streams.output >= 0) posix_spawn_file_actions_adddup2(&actions, streams.output, STDOUT_FILENO);
    if (!streams.input.empty())
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, streams.input.c_str(), O_RDONLY, 0);
    if (streams.errors >= 0) posix_spawn_file_actions_adddup2(&actions, streams.errors, STDERR_FILENO);
    if (launch.confine) posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const int error = posix_spawnp(&child, command.front().c_str(), &actions, &attributes,
                                   pointersTo(command).data(), pointersTo(variables).data());
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return error;
}

timespec timeUntil(std::chrono::steady_clock::time_point moment) {
    const auto left = std::max<std::chrono::nanoseconds>(moment - std::chrono::steady_clock::now(), 0ns);
    return {left / 1s, (left % 1s).count()};
}

/// Collects the children that have ended, with the orphans among them.
class Reaper {
public:
    bool hasLiveChildren() {
        int ignored = 0;
        pid_t ended = 0;
        while ((ended = reapOne(ignored)) > 0) continue;
        return ended == 0;
    }

    bool hasEnded(pid_t child, int& status) {
        pid_t ended = 0;
        while ((ended = reapOne(status)) > 0 && ended != child) continue;
        return ended != 0;
    }

    /// The children of each become ours as it ends.
    void killAll() {
        while (hasLiveChildren()) {
            for (const pid_t child : childrenOf(getpid())) kill(child, SIGKILL);
            std::this_thread::sleep_for(1ms);
        }
    }

    /// A child's figure starts at our own, so only a higher one says anything.
    [[nodiscard]] double peakBytes() const {
        rusage own{};
        getrusage(RUSAGE_SELF, &own);
        return peakKilobytes_ > own.ru_maxrss + own.ru_maxrss / 10
                   ? 1024 * static_cast<double>(peakKilobytes_)
                   : 0;
    }

private:
    pid_t reapOne(int& status) {
        rusage usage{};
        const pid_t ended = wait4(-1, &status, WNOHANG, &usage);
        peakKilobytes_ = std::max(peakKilobytes_, usage.ru_maxrss);
        return ended;
    }

    long peakKilobytes_ = 0;
};

bool takeIfPending(int number) {
    constexpr timespec noWait{};
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, number);
    return sigtimedwait(&only, nullptr, &noWait) == number;
}

}  // namespace

Supervisor::Supervisor() {
    originalMask();
    std::signal(SIGCHLD, SIG_DFL);  // if it is ignored, a child's status is thrown away
    sigemptyset(&awaited_);
    for (const int number : {SIGCHLD, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGUSR1, SIGUSR2})
        sigaddset(&awaited_, number);
    sigset_t blocked = awaited_;
    sigaddset(&blocked, SIGXFSZ);  // a write past the limit on file size then fails, and can be reported
    pthread_sigmask(SIG_BLOCK, &blocked, nullptr);
}

void Supervisor::stepAside() {
    pthread_sigmask(SIG_SETMASK, &originalMask(), nullptr);
}

void Supervisor::stopIfAsked() {
    for (const int number : {SIGTERM, SIGHUP, SIGQUIT, SIGINT}) {
        if (takeIfPending(number)) throw Interrupted{number};
    }
}

std::vector<pid_t> childrenOf(pid_t process) {
    std::vector<pid_t> children;
    std::error_code gone;
    for (std::filesystem::directory_iterator thread("/proc/" + std::to_string(process) + "/task", gone), end;
         !gone && thread != end; thread.increment(gone)) {
        std::ifstream list(thread->path() / "children");
        for (pid_t child = 0; list >> child;) children.push_back(child);
    }
    return children;
}

Supervisor::Ending Supervisor::run(const Launch& launch) {
    // Adopting the command's orphans shows whether any outlives it, unless a shell left us children of its
    // own.
    const bool adopts = !Reaper().hasLiveChildren() && prctl(PR_SET_CHILD_SUBREAPER, 1) == 0;
    std::optional<GroupWitness> witness(std::in_place);
    pid_t child = 0;
    const auto start = std::chrono::steady_clock::now();
    const double cpuAtStart = cpuSecondsOfChildren();
    const auto spawnIt = [&] { return spawn(child, launch); };
    if (const int error = launch.confine ? launch.confine(spawnIt) : spawnIt()) {
        prctl(PR_SET_CHILD_SUBREAPER, 0);
        return {error == ENOENT ? 127 : 126,
                launch.command.front() + ": cannot be run: " + std::generic_category().message(error) + "."};
    }
    Reaper reaper;
    int status = 0;
    int interruption = 0;
    auto choreIsDue = start;
    while (!reaper.hasEnded(child, status)) {
        if (std::chrono::steady_clock::now() >= choreIsDue) {
            const std::chrono::nanoseconds rest = launch.chore ? launch.chore() : 1h;
            choreIsDue = std::chrono::steady_clock::now() + rest;
        }
        siginfo_t received{};
        const timespec patience = timeUntil(choreIsDue);
        const int number = sigtimedwait(&awaited_, &received, &patience);
        if (number <= 0 || number == SIGCHLD) continue;
        if (number != SIGUSR1 && number != SIGUSR2 && received.si_pid != child) interruption = number;
        // What went to the whole group, as Ctrl-C does, has reached the command already.
        const bool hasReachedIt = witness->alsoGot(number) && getpgid(child) == getpgrp();
        if (!hasReachedIt && received.si_pid != child) {
            kill(child, number);
        } else if (hasReachedIt) {
            takeIfPending(number);  // a sender that signalled us and then the group has left it here twice
        }
        if (interruption != 0 && launch.confine) kill(child, SIGKILL);  // a rehearsal has nothing to save
    }
    Ending ending{
        .exitCode = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status),
        .elapsedSeconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count(),
        .process = child,
        .interruption = interruption};
    witness.reset();
    // A fork server, or workers that got the same signal, end a moment after their parent.
    const auto leftProcesses = [&] { return adopts && reaper.hasLiveChildren(); };
    for (const auto deadline = std::chrono::steady_clock::now() + 2s;
         leftProcesses() && std::chrono::steady_clock::now() < deadline;) {
        std::this_thread::sleep_for(10ms);
    }
    ending.leftProcesses = status == 0 && leftProcesses();
    if (adopts && launch.confine) reaper.killAll();
    ending.cpuSeconds = cpuSecondsOfChildren() - cpuAtStart;
    ending.peakBytes = reaper.peakBytes();
    prctl(PR_SET_CHILD_SUBREAPER, 0);
    return ending;
}

}  // namespace stagescope
