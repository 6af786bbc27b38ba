#include "model/record/watchdog.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <span>

namespace stagescope {
namespace {

constexpr unsigned char armedMark = 0xF1;
constexpr unsigned char disarmedMark = 0xF2;
constexpr unsigned char endingMark = 0xF3;
constexpr std::chrono::seconds grace{3};

}  // namespace

bool Watchdog::patrol() {
    bool anyAlive = false;
    std::error_code ignored;
    for (const Path& file : std::filesystem::directory_iterator(scratch_, ignored)) {
        if (!file.filename().native().starts_with("journal-")) continue;
        const int descriptor = open(file.c_str(), O_RDONLY | O_CLOEXEC);
        anyAlive = inspect(file, descriptor) || anyAlive;
        close(descriptor);
    }
    return anyAlive;
}

bool Watchdog::inspect(const Path& file, int descriptor) {
    // The holder of the journal's lock is its process, whatever has become of the pid in its name.
    struct flock holder{};
    holder.l_type = F_RDLCK;
    if (fcntl(descriptor, F_GETLK, &holder) != 0 || holder.l_type == F_UNLCK) {
        if (lseek(descriptor, 0, SEEK_END) > 0)
            unlink(file.c_str());  // an empty one may be about to be locked
        journals_.erase(file);
        return false;
    }
    Journal& journal = journals_[file];
    const auto now = std::chrono::steady_clock::now();
    std::array<unsigned char, 4096> events{};
    for (ssize_t count = 0; (count = pread(descriptor, events.data(), events.size(), journal.read)) > 0;
         journal.read += count) {
        for (const unsigned char event : std::span(events).first(count)) {
            if (event == armedMark || event == disarmedMark) journal.armed = event == armedMark;
            if (event == endingMark) journal.ending = true;
            if (event == SIGTERM && journal.armed && !journal.terminatedAt) journal.terminatedAt = now;
        }
    }
    if (journal.terminatedAt && !journal.ending && now - *journal.terminatedAt > grace && holder.l_pid > 0) {
        kill(holder.l_pid, SIGKILL);
        killed_.insert(holder.l_pid);
    }
    return true;
}

}  // namespace stagescope
