// Which part each thread's work belongs to, as `stage` blocks open and close.
#pragma once

#include <atomic>
#include <list>

#include "memory.h"
#include "part.h"

namespace recorder {

/// Whether any part is active. It may be read without the ledger's lock.
inline std::atomic<bool> isRecording = false;

/// What the recorder's own thread has used, which is not the program's.
inline std::atomic<Nanoseconds> helperCpuTime = 0;

class Stages {
public:
    /// The part that has whatever is outside any block. It began `age` ago.
    Part& beginProcess(const Destination& destination, Nanoseconds age);

    /// Returns the block's number. A stage that is entered again goes on in the same part.
    long enterBlock(const Destination& destination, Address thread);

    /// Null for a block that was opened before a fork.
    Part* leaveBlock(long number);

    /// That of the thread's innermost block; else of the latest block of any thread; else of the process.
    [[nodiscard]] Part* partOf(Address thread) const;

    /// Brings the times and the peak of each active part up to now.
    void settle();

    /// Ends every part, or with false takes that back.
    void setEnded(bool hasEnded);

    std::list<Part> parts;
    Part* ofProcess = nullptr;

private:
    struct Block {
        long number;
        Address thread;
        Part* part;
    };

    Part& partFor(const Destination& destination);
    void chooseActiveParts();

    std::vector<Block> blocks_;
    bool hasEnded_ = false;
    Nanoseconds settledAt_ = 0, cpuTimeThen_ = 0;
    std::int64_t peakThen_ = 0;
};

}  // namespace recorder
