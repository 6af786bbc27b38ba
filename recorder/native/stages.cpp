#include "stages.h"

#include <set>
#include <utility>

namespace recorder {
namespace {

void setStart(Part& part, Nanoseconds age) {
    part.clockAtStart = now() - age;
    part.start = part.end = readClock(CLOCK_REALTIME) - age;
    const std::time_t seconds = part.start / second;
    std::tm local{};
    std::array<char, 32> text{};
    std::strftime(text.data(), text.size(), "%Y-%m-%dT%H:%M:%S", localtime_r(&seconds, &local));
    part.started = text.data();
}

}  // namespace

Part& Stages::partFor(const Destination& destination) {
    for (Part& part : parts) {
        if (part.destination.stage == destination.stage && part.destination.folder == destination.folder)
            return part;
    }
    Part part;
    part.destination = destination;
    part.id = randomId();
    setStart(part, 0);
    return parts.emplace_back(std::move(part));
}

Part& Stages::beginProcess(const Destination& destination, Nanoseconds age) {
    settle();
    ofProcess = &partFor(destination);
    setStart(*ofProcess, age);
    ofProcess->time = ofProcess->cpuTime = age;
    ofProcess->peakBytes = peakThen_;
    open(*ofProcess);
    return *ofProcess;
}

void Stages::moveProcessTo(const std::string& stage) {
    if (!ofProcess || hasEnded_ || ofProcess->destination.stage == stage) return;
    Destination destination = ofProcess->destination;
    destination.stage = stage;
    Part& part = partFor(destination);
    settle();
    blocks_.front().part = ofProcess = &part;
    chooseActiveParts();
}

long Stages::open(Part& part, std::optional<long> aroundTask) {
    static long blocksEver = 0;  // a forked child goes on counting
    blocks_.push_back({++blocksEver, thisThread(), &part, cpuTimeOfThread(thisThread()), aroundTask});
    chooseActiveParts();
    return blocksEver;
}

long Stages::enterBlock(const Destination& destination, std::optional<long> aroundTask) {
    Part& part = partFor(destination);
    if (aroundTask) giveTurn(0);
    settle();
    return open(part, aroundTask);
}

void Stages::giveTurn(long block) {
    const auto changes = [&](const Block& one) {
        return one.aroundTask && one.thread == thisThread() && one.hasTurn != (one.number == block);
    };
    if (std::none_of(blocks_.begin(), blocks_.end(), changes)) return;
    settle();
    for (Block& one : blocks_) {
        if (changes(one)) one.hasTurn = !one.hasTurn;
    }
    chooseActiveParts();
}

Part* Stages::partOfTask(long block) const {
    for (auto one = blocks_.rbegin(); one != blocks_.rend(); ++one) {
        if (one->number == block || (!one->aroundTask && one->thread == thisThread())) return one->part;
    }
    return partOf(thisThread());
}

bool Stages::isInnermostOfTask(const Block& block) const {
    const auto isInside = [&](const Block& other) { return other.aroundTask == block.number; };
    return !hasEnded_ && block.aroundTask && std::none_of(blocks_.begin(), blocks_.end(), isInside);
}

Part* Stages::leaveBlock(long number) {
    const auto block =
        std::find_if(blocks_.begin(), blocks_.end(), [&](const Block& one) { return one.number == number; });
    if (block == blocks_.end()) return nullptr;
    settle();
    Part* part = block->part;
    blocks_.erase(block);
    chooseActiveParts();
    return part;
}

Part* Stages::partOf(pid_t thread) const {
    if (hasEnded_) return nullptr;
    for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
        if (block->thread == thread && block->hasTurn) return block->part;
    }
    return blocks_.empty() || thread == mainThread_ ? nullptr : blocks_.back().part;
}

void Stages::chooseActiveParts() {
    bool anyIsActive = false;
    for (Part& part : parts) {
        const auto isCurrent = [&](const Block& block) {
            return partOf(block.thread) == &part || (block.part == &part && isInnermostOfTask(block));
        };
        const auto isOpen = [&](const Block& block) { return block.part == &part; };
        const bool isActive = std::any_of(blocks_.begin(), blocks_.end(), isCurrent);
        const bool isOver = hasEnded_ || std::none_of(blocks_.begin(), blocks_.end(), isOpen);
        if (isActive && !part.isActive) {
            // What was there already was not raised by any line of this stage.
            const std::int64_t resident = residentBytes();
            part.rises.resumeAt(resident);
            part.sampledPeak = std::max(part.sampledPeak, resident);
            part.peakBytes = std::max(part.peakBytes, part.sampledPeak);
        }
        if (isOver != part.isOver) part.isSaved = false;
        part.isActive = isActive;
        part.isOver = isOver;
        anyIsActive = anyIsActive || isActive;
    }
    isRecording = anyIsActive;
}

void Stages::shareCpuTime(Nanoseconds ofAllThreads) {
    std::set<pid_t> counted;
    for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
        const Nanoseconds cpuTime = std::max(block->cpuTimeThen, cpuTimeOfThread(block->thread));
        const Nanoseconds used = std::min(ofAllThreads, cpuTime - std::exchange(block->cpuTimeThen, cpuTime));
        if (hasEnded_ || !block->hasTurn || !counted.insert(block->thread).second) continue;
        block->part->cpuTime += used;
        ofAllThreads -= used;
    }
    const Nanoseconds ofMain = cpuTimeOfThread(mainThread_);
    const Nanoseconds usedByMain = ofMain - std::exchange(mainCpuTimeThen_, ofMain);
    if (counted.count(mainThread_) == 0) ofAllThreads -= std::clamp<Nanoseconds>(usedByMain, 0, ofAllThreads);
    if (!counted.empty()) blocks_.back().part->cpuTime += ofAllThreads;
}

void Stages::settle() {
    const Nanoseconds clock = now();
    const Nanoseconds cpuTime = std::max(cpuTimeThen_, readClock(CLOCK_PROCESS_CPUTIME_ID) - helperCpuTime);
    const std::int64_t peak = peakResidentBytes();
    shareCpuTime(cpuTime - cpuTimeThen_);
    for (Part& part : parts) {
        if (!part.isActive) continue;
        part.time += clock - settledAt_;
        part.end = part.start + clock - part.clockAtStart;
        // The kernel's peak is exact, but it is this part's only if it rose meanwhile.
        part.peakBytes = std::max({part.peakBytes, part.sampledPeak, peak > peakThen_ ? peak : 0});
        part.isSaved = false;
    }
    settledAt_ = clock;
    cpuTimeThen_ = cpuTime;
    peakThen_ = peak;
}

void Stages::setEnded(bool hasEnded) {
    settle();
    hasEnded_ = hasEnded;
    chooseActiveParts();
}

}  // namespace recorder
