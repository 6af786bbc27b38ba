#include "resident/memory_causes.h"

#include <cstdlib>
#include <utility>

namespace recorder {
namespace {

/// One that native threads work for comes first, and then one that works itself.
const SampledThread* busiestOf(const std::vector<const SampledThread*>& threads, const Part* part = nullptr) {
    const auto rank = [](const SampledThread* thread) {
        return std::tuple(thread->isHelped || thread->parallelWork > 0, !thread->isIdle(), thread->faults,
                          thread->id() == getpid());
    };
    const SampledThread* busiest = nullptr;
    for (const SampledThread* thread : threads) {
        if (part && ledger.stages.partOf(thread->id()) != part) continue;
        if (!busiest || rank(thread) > rank(busiest)) busiest = thread;
    }
    return busiest;
}

}  // namespace

/// A thread that sleeps took its memory before, in work that may be too short for every sample to meet. But a
/// line may also do both, as a slow read does.
Id MemoryCauses::pathThatTookMemory(const SampledThread& thread) {
    constexpr Nanoseconds recent = 100 * millisecond;
    const Id path = thread.stack.path;
    Taker& latest = takers_[thread.id()];
    const bool hasTaker = latest.path != none && now() - latest.seenAt < recent;
    const bool sleeps = thread.isIdle() && (!thread.waitsForThread || thread.stack.endsInStandardLibrary);
    if (sleeps && hasTaker) workBeforeSleep_[path] = latest.path;
    const auto known = workBeforeSleep_.find(path);
    if (known != workBeforeSleep_.end() && thread.isIdle()) return known->second;
    if (known != workBeforeSleep_.end() && hasTaker && latest.path != path) return latest.path;
    if (!thread.isIdle() && thread.faults > 0) latest = {path, now()};
    return path;
}

void MemoryCauses::measure(StackReader& stacks) {
    const std::int64_t before = resident_;
    const largeBlocks::ByOwner unused = blocksFitResident_ ? largeBlocks::ByOwner() : blocks_.leftBehind;
    blocks_ = largeBlocks::measure(stacks);
    for (const auto& [owner, bytes] : unused) blocks_.leftBehind[owner] += bytes;
    latestResidentBytes = resident_ = residentBytes();
    blocksFitResident_ = !largeBlocks::isOutdated();
    if (blocks_.anyWasFreed) blockFreedAt_ = now();
    const std::int64_t total = pageFaultsOfOtherThreads();
    newFaults_ = total - std::exchange(faultsSoFar_, total).value_or(total);
    if (resident_ <= before || newFaults_ == 0) return;
    constexpr double fading = 0.98;
    bytesRisen_ = fading * bytesRisen_ + static_cast<double>(resident_ - before);
    faultsThen_ = fading * faultsThen_ + static_cast<double>(newFaults_);
}

void MemoryCauses::weigh(const std::vector<const SampledThread*>& threads) {
    if (takers_.size() > threads.size() + 1000) takers_.clear();
    std::int64_t unexplained = newFaults_;
    std::vector<Cause> causes;
    for (const SampledThread* thread : threads) {
        const Id path = pathThatTookMemory(*thread);
        // Those of a thread that is seen for the first time may be old.
        const auto growth = blocks_.grownBy.find(thread->id());
        const std::int64_t ofBlocks = growth == blocks_.grownBy.end() ? 0 : growth->second / getpagesize();
        const std::int64_t faults = std::min(thread->faults, newFaults_) - ofBlocks;
        if (faults > 0) causes.push_back({thread->id(), path, faults});
        unexplained -= thread->faults;
    }
    // The rest are of native threads. A few are only due to counts that were not read at one moment.
    const SampledThread* busiest = busiestOf(threads);
    if (busiest && unexplained > 0 && (busiest->isHelped || busiest->parallelWork > 0 || causes.empty()))
        causes.push_back({busiest->id(), pathThatTookMemory(*busiest), unexplained});
    if (!causes.empty()) causes_ = std::move(causes);
}

void MemoryCauses::addLeftBehind(Part& part, std::int64_t rest, pid_t thread) const {
    for (const auto& [owner, bytes] : blocks_.leftBehind) {
        const std::int64_t level = std::min(rest, part.rises.resident() + bytes);
        if (level <= part.rises.resident()) continue;  // a new block lies there
        owner.first == &part ? part.rises.moveTo(level, owner.second, thread) : part.rises.resumeAt(level);
    }
}

/// `rest` is the resident memory outside large blocks.
void MemoryCauses::addTo(Part& part, const std::vector<const SampledThread*>& threads,
                         std::int64_t rest) const {
    const SampledThread* busiest = busiestOf(threads, &part);
    std::int64_t growth = 0;
    for (const auto& [thread, bytes] : blocks_.grownBy) growth += bytes;
    part.rises.takeBack(std::min(growth, part.rises.resident() - rest));
    part.rises.setFalling(rest < part.rises.resident());
    addLeftBehind(part, rest, busiest ? busiest->id() : 0);
    // A fall hides what was taken meanwhile, and one thread's may itself be hidden by what others took.
    const double taken = blocks_.grownBy.empty()
                             ? static_cast<double>(newFaults_) * bytesRisen_ / std::max(1.0, faultsThen_)
                             : 0;
    const std::int64_t lowest = std::max<std::int64_t>(0, rest - static_cast<std::int64_t>(taken));
    if (rest < part.rises.resident() || (causes_.size() > 1 && part.rises.hasTemporary()))
        part.rises.resumeAt(std::min(lowest, part.rises.resident()));
    const std::int64_t rise = rest - part.rises.resident();
    if (rise <= 0 || causes_.empty())
        return part.rises.moveTo(rest, busiest ? busiest->stack.path : CallTree::elided,
                                 busiest ? busiest->id() : 0);
    double faultsLeft = 0;
    for (const Cause& cause : causes_) faultsLeft += static_cast<double>(cause.faults);
    const double bytesPerFault = static_cast<double>(rise) / faultsLeft;
    for (const Cause& cause : causes_) {
        faultsLeft -= static_cast<double>(cause.faults);
        const std::int64_t level = rest - static_cast<std::int64_t>(faultsLeft * bytesPerFault);
        if (ledger.stages.partOf(cause.thread) == &part) {
            part.rises.moveTo(level, cause.path, cause.thread);
        } else {
            part.rises.resumeAt(level);
        }
    }
}

void MemoryCauses::planCloseLook(const Part& part, Nanoseconds clock) {
    constexpr std::int64_t leastGrowth = 1 << 18;
    constexpr std::int64_t leap = 8 << 20;
    constexpr Nanoseconds length = second / 4;
    const bool hasTemporary = part.rises.hasTemporary() || clock - blockFreedAt_ < length;
    const bool loopRaisesPeak = hasTemporary && resident_ > part.sampledPeak + leastGrowth;
    const bool leapsNearPeak =
        std::abs(resident_ - part.lastResident) > leap && clock - part.clockAtPeak < length;
    // Close looks cost eight times as much, so they get only a part of a long job's time.
    const bool isAffordable = closeLooks_ < 2 * second + (clock - part.clockAtStart) / 10;
    if (!isAffordable || (!loopRaisesPeak && !leapsNearPeak)) return;
    closeLooks_ += clock + length - std::max(clock, closeLookUntil_);
    closeLookUntil_ = clock + length;
}

void MemoryCauses::notePeak(Part& part, Nanoseconds clock) const {
    part.risesAtPeak = part.rises.standing();
    for (const auto& [owner, bytes] : blocks_.held) {
        if (owner.first == &part) part.risesAtPeak.emplace_back(owner.second, bytes);
    }
    part.sampledPeak = resident_;
    latestPeakClock = part.clockAtPeak = clock;
    ledger.noteTablesAtPeak(part);
}

void MemoryCauses::enter(const std::vector<const SampledThread*>& threads, Nanoseconds clock) {
    weigh(threads);
    for (Part& part : ledger.stages.parts) {
        if (!part.isActive) continue;
        part.timeline.addResident(clock - part.clockAtStart, resident_);
        planCloseLook(part, clock);
        part.lastResident = resident_;
        if (const SampledThread* busiest = busiestOf(threads, &part)) part.lastPath = busiest->stack.path;
        if (!blocksFitResident_) continue;
        addTo(part, threads, std::max<std::int64_t>(0, resident_ - blocks_.total));
        if (resident_ > part.sampledPeak) notePeak(part, clock);
    }
}

}  // namespace recorder
