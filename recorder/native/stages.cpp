#include "stages.h"

#include <set>
#include <utility>

#include "resident/large_blocks.h"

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

const Stages::Block* Stages::find(long number) const {
    const auto block = std::partition_point(blocks_.begin(), blocks_.end(),
                                            [&](const Block& one) { return one.number < number; });
    return block != blocks_.end() && block->number == number ? &*block : nullptr;
}

void Stages::countInside(std::optional<long> around, int change) {
    if (const Block* block = find(around.value_or(0))) blocks_[block - blocks_.data()].blocksInside += change;
}

long Stages::open(Part& part, std::optional<long> aroundTask) {
    static long blocksEver = 0;  // a forked child goes on counting
    countInside(aroundTask, 1);
    blocks_.push_back({++blocksEver, thisThread(), &part, aroundTask});
    if (aroundTask) turns_[thisThread()] = blocksEver;
    cpuTimesThen_.try_emplace(thisThread(), cpuTimeOfThread(thisThread()));
    chooseActiveParts();
    return blocksEver;
}

long Stages::enterBlock(const Destination& destination, std::optional<long> aroundTask) {
    Part& part = partFor(destination);
    settle();
    return open(part, aroundTask);
}

void Stages::giveTurn(long block) {
    const Block* next = find(block);
    const auto turn = turns_.find(thisThread());
    const Block* last = turn == turns_.end() ? nullptr : find(turn->second);
    const bool changesPart = (next ? next->part : nullptr) != (last ? last->part : nullptr);
    if (changesPart) settle();
    turns_[thisThread()] = block;
    if (!next) turns_.erase(thisThread());
    if (!changesPart) return;
    cpuTimesThen_.try_emplace(thisThread(), cpuTimeOfThread(thisThread()));
    chooseActiveParts();
}

Part* Stages::partOfTask(long block) const {
    return innermostPartOf(thisThread(), block);
}

Part* Stages::leaveBlock(long number) {
    const Block* block = find(number);
    if (!block) return nullptr;
    settle();
    Part* part = block->part;
    countInside(block->aroundTask, -1);
    blocks_.erase(blocks_.begin() + (block - blocks_.data()));
    chooseActiveParts();
    return part;
}

Part* Stages::innermostPartOf(pid_t thread, long turn) const {
    for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
        if (block->number == turn || (block->thread == thread && !block->aroundTask)) return block->part;
    }
    return nullptr;
}

Part* Stages::ownPartOf(pid_t thread) const {
    const auto turn = turns_.find(thread);
    return innermostPartOf(thread, turn == turns_.end() ? 0 : turn->second);
}

Part* Stages::partOf(pid_t thread) const {
    if (hasEnded_) return nullptr;
    if (Part* own = ownPartOf(thread)) return own;
    return blocks_.empty() || thread == mainThread_ ? nullptr : blocks_.back().part;
}

void Stages::chooseActiveParts() {
    std::set<const Part*> open, current;
    for (const Block& block : blocks_) {
        open.insert(block.part);
        if (block.aroundTask && block.blocksInside == 0) current.insert(block.part);
    }
    for (auto thread = cpuTimesThen_.begin(); thread != cpuTimesThen_.end();) {
        const Part* own = ownPartOf(thread->first);
        current.insert(own);
        thread = own ? std::next(thread) : cpuTimesThen_.erase(thread);
    }
    bool anyIsActive = false;
    for (Part& part : parts) {
        const bool isActive = !hasEnded_ && current.count(&part) > 0;
        const bool isOver = hasEnded_ || open.count(&part) == 0;
        if (isActive && !part.isActive) {
            // What was there already was not raised by any line of this stage.
            const std::int64_t resident = residentBytes();
            part.rises.setFalling(false);
            part.rises.resumeAt(resident - largeBlocks::heldBytes());
            part.lastResident = resident;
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
    for (auto& [thread, then] : cpuTimesThen_) {
        const Nanoseconds cpuTime = std::max(then, cpuTimeOfThread(thread));
        const Nanoseconds used = std::min(ofAllThreads, cpuTime - std::exchange(then, cpuTime));
        if (Part* part = partOf(thread)) part->cpuTime += used;
        ofAllThreads -= used;
    }
    const Nanoseconds ofMain = cpuTimeOfThread(mainThread_);
    const Nanoseconds usedByMain = ofMain - std::exchange(mainCpuTimeThen_, ofMain);
    if (cpuTimesThen_.count(mainThread_) == 0)
        ofAllThreads -= std::clamp<Nanoseconds>(usedByMain, 0, ofAllThreads);
    if (!hasEnded_ && !blocks_.empty()) blocks_.back().part->cpuTime += ofAllThreads;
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
