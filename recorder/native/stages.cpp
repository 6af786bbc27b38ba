#include "stages.h"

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
        if (part.destination.stage == destination.stage && part.destination.folder == destination.folder) return part;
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
    chooseActiveParts();
    return *ofProcess;
}

long Stages::enterBlock(const Destination& destination, Address thread) {
    static long blocksEver = 0;  // a forked child goes on counting
    Part& part = partFor(destination);
    settle();
    blocks_.push_back({++blocksEver, thread, &part});
    chooseActiveParts();
    return blocksEver;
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

Part* Stages::partOf(Address thread) const {
    if (hasEnded_) return nullptr;
    for (auto block = blocks_.rbegin(); block != blocks_.rend(); ++block) {
        if (block->thread == thread) return block->part;
    }
    return blocks_.empty() ? ofProcess : blocks_.back().part;
}

void Stages::chooseActiveParts() {
    bool anyIsActive = false;
    for (Part& part : parts) {
        const auto isCurrent = [&](const Block& block) { return partOf(block.thread) == &part; };
        const auto isOpen = [&](const Block& block) { return block.part == &part; };
        const bool isActive = partOf(0) == &part || std::any_of(blocks_.begin(), blocks_.end(), isCurrent);
        const bool isOver = hasEnded_ || (&part != ofProcess && std::none_of(blocks_.begin(), blocks_.end(), isOpen));
        if (isActive && !part.isActive) {
            // What was there already was not raised by any line of this stage.
            part.sampledPeak = std::max(part.sampledPeak, residentBytes());
            part.peakBytes = std::max(part.peakBytes, part.sampledPeak);
        }
        if (isOver != part.isOver) part.isSaved = false;
        part.isActive = isActive;
        part.isOver = isOver;
        anyIsActive = anyIsActive || isActive;
    }
    isRecording = anyIsActive;
}

void Stages::settle() {
    const Nanoseconds clock = now();
    const Nanoseconds cpuTime = std::max(cpuTimeThen_, readClock(CLOCK_PROCESS_CPUTIME_ID) - helperCpuTime);
    const std::int64_t peak = peakResidentBytes();
    const auto active = std::count_if(parts.begin(), parts.end(), [](const Part& part) { return part.isActive; });
    for (Part& part : parts) {
        if (!part.isActive) continue;
        part.time += clock - settledAt_;
        part.cpuTime += (cpuTime - cpuTimeThen_) / active;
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
