#include "base/system.h"

#include <sched.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "base/files.h"

namespace recorder {
namespace {

thread_local pid_t ownThread = 0;

std::int64_t numberAfter(const std::string& text, const std::string& label) {
    const std::size_t place = text.find(label);
    return place == std::string::npos ? 0 : std::strtoll(text.c_str() + place + label.size(), nullptr, 10);
}

std::string fileOfThread(pid_t thread, const char* name) {
    return files::start("/proc/self/task/" + std::to_string(thread) + "/" + name);
}

}  // namespace

pid_t thisThread() {
    if (ownThread == 0) ownThread = static_cast<pid_t>(syscall(SYS_gettid));
    return ownThread;
}

void forgetThisThread() {
    ownThread = 0;
}

Nanoseconds cpuTimeOfThread(pid_t thread) {
    // This is how Linux numbers such clocks. pthread_getcpuclockid would touch a thread that may have ended.
    return readClock(static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3U | 6U));
}

std::optional<ThreadState> stateOf(pid_t thread) {
    const std::string status = fileOfThread(thread, "stat");
    const std::size_t endOfName = status.rfind(") ");
    if (endOfName == std::string::npos) return {};
    char state = 0;
    long minor = 0;
    long major = 0;
    std::sscanf(&status[endOfName], ") %c %*s %*s %*s %*s %*s %*s %ld %*s %ld", &state, &minor, &major);
    return ThreadState{state == 'R', minor + major};
}

std::optional<Nanoseconds> queuedTimeOf(pid_t thread) {
    static const bool isCounted = [] {
        const std::string own = fileOfThread(thisThread(), "schedstat");
        return !own.empty() && own != "0 0 0\n";
    }();
    return isCounted ? std::optional(numberAfter(fileOfThread(thread, "schedstat"), " ")) : std::nullopt;
}

bool waitsForAnotherThread(pid_t thread) {
    const std::string call = fileOfThread(thread, "syscall");
    return call.empty() || call == "running\n" || std::strtol(call.c_str(), nullptr, 10) == SYS_futex;
}

std::int64_t pageFaultsOfOtherThreads() {
    rusage all{};
    rusage own{};
    getrusage(RUSAGE_SELF, &all);
    getrusage(RUSAGE_THREAD, &own);
    return all.ru_minflt + all.ru_majflt - own.ru_minflt - own.ru_majflt;
}

int coreCount() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : CPU_SETSIZE;
}

std::int64_t residentBytes() {
    return numberAfter(files::start("/proc/self/statm"), " ") * sysconf(_SC_PAGESIZE);
}

std::int64_t peakResidentBytes() {
    return numberAfter(files::start("/proc/self/status"), "VmHWM:") * 1024;
}

std::string hostName() {
    std::array<char, 256> name{};
    gethostname(name.data(), name.size() - 1);
    return name.data();
}

std::string randomId() {
    std::array<unsigned char, 12> bytes{};
    syscall(SYS_getrandom, bytes.data(), bytes.size(), 0);
    std::string id;
    for (const unsigned byte : bytes) id += {"0123456789abcdef"[byte / 16], "0123456789abcdef"[byte % 16]};
    return id;
}

}  // namespace recorder
