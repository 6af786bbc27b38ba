#include "model/record/processes/memory_watch.h"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "model/record/processes/supervisor.h"

namespace stagescope {
namespace {

/// Of a file of the kernel's whose lines are a name and a number.
class KernelFigures {
public:
    explicit KernelFigures(const Path& file) : lines_(wordsIn(file, '\n')) {}

    [[nodiscard]] std::optional<double> operator[](std::string_view name) const {
        const auto line =
            std::ranges::find_if(lines_, [&](const auto& one) { return one.starts_with(name); });
        if (line == lines_.end()) return {};
        return static_cast<double>(std::strtoll(line->c_str() + name.size(), nullptr, 10));
    }

    [[nodiscard]] std::optional<HeldBytes> held(const std::string& prefix) const {
        const auto bytes = [&](const char* kind) { return 1024 * (*this)[prefix + kind].value_or(0); };
        if (!(*this)[prefix + "Anon:"]) return {};
        return HeldBytes{bytes("Anon:") + bytes("Shmem:"), bytes("File:")};
    }

    [[nodiscard]] double anonymous() const { return 1024 * (*this)["RssAnon:"].value_or(0); }

private:
    std::vector<std::string> lines_;
};

double secondsOn(clockid_t clock) {
    return std::chrono::duration<double>(timeOn(clock)).count();
}

}  // namespace

MemoryWatch::MemoryWatch(Path scratch, std::string commandStage)
    : scratch_(std::move(scratch)),
      commandStage_(std::move(commandStage)),
      kills_(KernelFigures("/proc/vmstat")["oom_kill "]) {}

void MemoryWatch::list(pid_t process, std::string stage, std::map<pid_t, Watched>& found) const {
    stage = stageAnnouncedBy(process, scratch_).value_or(stage);
    const KernelFigures status(folderOfProcess(process) / "status");
    const std::optional<HeldBytes> resident = status.held("Rss");
    // A copy of this process that runs no program is a helper of ours.
    std::error_code gone;
    if (!resident || std::filesystem::equivalent(folderOfProcess(process) / "exe", "/proc/self/exe", gone))
        return;
    // Until it has been measured, a new process is taken to be a fork that shares all that it has.
    const auto known = processes_.find(process);
    Watched& watched = found[process] =
        known == processes_.end() ? Watched{.anonymousThen = status.anonymous()} : known->second;
    watched.stage = stage;
    watched.anonymous = status.anonymous();
    watched.resident = *resident;
    for (const pid_t child : childrenOf(process)) list(child, stage, found);
}

/// The kernel goes through every page for this, so between two such readings only its own growth is followed.
void MemoryWatch::shareOut() {
    constexpr int restPerWork = 50;
    const double before = secondsOn(CLOCK_THREAD_CPUTIME_ID);
    const auto ownBytes = [](const std::map<pid_t, Watched>& processes) {
        double sum = 0;
        for (const auto& [process, watched] : processes) sum += watched.share.own;
        return sum;
    };
    readShares();
    const double rest = restPerWork * (secondsOn(CLOCK_THREAD_CPUTIME_ID) - before);
    // A page that one process begins to share while the others are read counts more than once.
    if (ownBytes(processes_) > 1.05 * mostShared_) {
        const std::map<pid_t, Watched> first = processes_;
        readShares();
        if (ownBytes(first) < ownBytes(processes_)) processes_ = first;
        mostShared_ = std::max(mostShared_, ownBytes(processes_));
    }
    nextSharing_ = secondsOn(CLOCK_REALTIME) + rest;
}

void MemoryWatch::readShares() {
    for (auto& [process, watched] : processes_) {
        const std::optional<HeldBytes> share =
            KernelFigures(folderOfProcess(process) / "smaps_rollup").held("Pss_");
        if (!share && !KernelFigures("/proc/self/smaps_rollup").held("Pss_")) knowsShares_ = false;
        watched.share = share.value_or(watched.resident);  // that of another user cannot be read
        watched.anonymous = watched.anonymousThen =
            KernelFigures(folderOfProcess(process) / "status").anonymous();
        if (watched.anonymous == 0) watched.share = {};  // it has just ended
    }
}

void MemoryWatch::noteKills(const std::map<pid_t, Watched>& present) {
    constexpr double longestDeath = 2;
    const auto isGone = [&](const auto& entry) { return !present.contains(entry.first); };
    const std::optional<double> kills = KernelFigures("/proc/vmstat")["oom_kill "];
    if (std::exchange(kills_, kills) < kills) lastKill_ = secondsOn(CLOCK_REALTIME);
    for (const auto& entry : processes_) {
        if (!isGone(entry)) continue;
        lastSeenAlive_[entry.first] = lastLook_;
        if (lastLook_ < lastKill_ + longestDeath) killed_.insert(entry.first);
    }
}

std::chrono::nanoseconds MemoryWatch::look() {
    using namespace std::chrono_literals;
    constexpr int restPerWork = 100;
    const auto before = timeOn(CLOCK_THREAD_CPUTIME_ID);
    std::map<pid_t, Watched> present;
    for (const pid_t child : childrenOf(getpid())) list(child, commandStage_, present);
    noteKills(present);
    processes_ = std::move(present);
    const auto rest = restPerWork * (timeOn(CLOCK_THREAD_CPUTIME_ID) - before);

    const double now = secondsOn(CLOCK_REALTIME);
    if (processes_.size() == 1) {
        Watched& only = processes_.begin()->second;
        only.share = only.resident;
        only.anonymousThen = only.anonymous;
    }
    if (processes_.size() > 1 && now >= nextSharing_) shareOut();
    std::map<std::string, HeldBytes> sums;
    for (const auto& [process, watched] : processes_) {
        sums[watched.stage].own +=
            std::max(0.0, watched.share.own + watched.anonymous - watched.anonymousThen);
        sums[watched.stage].mapped += watched.share.mapped;
    }
    for (const auto& [stage, bytes] : sums)
        held_[stage].add(lastLook_ > 0 ? std::min(lastLook_, now) : now, now, bytes);
    lastLook_ = now;
    return std::clamp<std::chrono::nanoseconds>(rest, 20ms, 1s);
}

std::optional<HeldMemory> MemoryWatch::heldBy(const std::string& stage) const {
    return knowsShares_ && held_.contains(stage) ? std::optional(held_.at(stage)) : std::nullopt;
}

std::optional<double> MemoryWatch::lastSeenAlive(pid_t process) const {
    return lastSeenAlive_.contains(process) ? std::optional(lastSeenAlive_.at(process)) : std::nullopt;
}

std::optional<bool> MemoryWatch::wasKilledForMemory(pid_t process) const {
    return kills_ ? std::optional(killed_.contains(process)) : std::nullopt;
}

}  // namespace stagescope
