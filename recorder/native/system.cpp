#include "system.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "files.h"

namespace recorder {
namespace {

thread_local pid_t ownThread = 0;

std::int64_t numberAfter(const std::string& text, const std::string& label) {
    const std::size_t place = text.find(label);
    return place == std::string::npos ? 0 : std::strtoll(text.c_str() + place + label.size(), nullptr, 10);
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

std::optional<bool> isRunnable(pid_t thread) {
    const std::string status = files::start("/proc/self/task/" + std::to_string(thread) + "/stat");
    const std::size_t endOfName = status.rfind(") ");
    if (endOfName == std::string::npos) return {};
    return status[endOfName + 2] == 'R';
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
