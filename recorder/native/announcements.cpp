#include "announcements.h"

#include <unistd.h>

#include "base/files.h"
#include "ledger.h"

namespace recorder::announcements {
namespace {

using Stamp = std::atomic<Nanoseconds>;

pid_t followed = 0;
const Stamp* stamp = nullptr;  // of the process that is followed
Nanoseconds stampSeen = 0;

std::string fileOf(pid_t announcer) {
    return ledger.settings.scratch + "/stage-of-" + std::to_string(announcer);
}

Stamp* mapStampOf(pid_t announcer) {
    return static_cast<Stamp*>(files::mapShared(fileOf(announcer) + ".stamp", sizeof(Stamp)));
}

}  // namespace

void announce(const std::optional<std::string>& stage) {
    Stamp* own = ledger.settings.scratch.empty() ? nullptr : mapStampOf(getpid());
    if (!own) return;
    const std::string file = fileOf(getpid());
    if (files::write(file + ".draft", stage ? "=" + *stage : "") == 0) files::rename(file + ".draft", file);
    *own = now();
    files::unmap(own, sizeof(Stamp));
}

std::optional<std::string> latestOf(pid_t announcer) {
    const std::string text = ledger.settings.scratch.empty() ? "" : files::start(fileOf(announcer));
    return text.empty() ? std::nullopt : std::optional(text.substr(1));
}

void follow(pid_t announcer) {
    followed = announcer;
    stamp = ledger.settings.scratch.empty() ? nullptr : mapStampOf(announcer);
    stampSeen = 0;
}

void stopFollowing() {
    stamp = nullptr;
}

void catchUp() {
    if (!stamp || *stamp == stampSeen) return;
    stampSeen = *stamp;
    if (const auto stage = latestOf(followed)) ledger.stages.moveProcessTo(*stage);
}

}  // namespace recorder::announcements
