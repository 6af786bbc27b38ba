// Which part each thread's work belongs to, as `stage` blocks open and close.
#pragma once

#include <unistd.h>

#include <atomic>
#include <cstdint>
#include <list>

#include "part.h"

namespace recorder {

/// Whether any part is active. It may be read without the ledger's lock.
inline std::atomic<bool> isRecording = false;

/// What the recorder's own thread has used, which is not the program's.
inline std::atomic<Nanoseconds> helperCpuTime = 0;

class Stages {
public:
    /// The part that has whatever is outside any block. It began `age` ago. Call this on the main thread.
    Part& beginProcess(const Destination& destination, Nanoseconds age);

    /// From now on, whatever is outside any block belongs to this stage.
    void moveProcessTo(const std::string& stage);

    /// Returns the block's number. A stage that is entered again goes on in the same part.
    /// `aroundTask` is given if a task opens it: the number of that task's block around it, or 0.
    long enterBlock(const Destination& destination, std::optional<long> aroundTask);

    /// The calling thread now works for a task that is in this block, or with 0 in none.
    void giveTurn(long block);

    /// Of a task on the calling thread.
    [[nodiscard]] Part* partOfTask(long block) const;

    /// Null for a block that was opened before a fork.
    Part* leaveBlock(long number);

    /// That of the thread's innermost block. A thread that has none goes with the latest block, which is
    /// likely to have started it, unless it is the main thread.
    [[nodiscard]] Part* partOf(pid_t thread) const;

    /// Brings the times and the peak of each active part up to now.
    void settle();

    /// Ends every part, or with false takes that back.
    void setEnded(bool hasEnded);

    std::list<Part> parts;
    Part* ofProcess = nullptr;

private:
    /// The whole process is a block of the main thread that is never left.
    struct Block {
        long number;
        pid_t thread;
        Part* part;
        std::optional<long> aroundTask;
        int blocksInside = 0;  // that tasks have open
    };

    /// Null if it is not open.
    [[nodiscard]] const Block* find(long number) const;
    void countInside(std::optional<long> around, int change);

    /// Among the block of this turn and those of the thread that no task opened. Null if there is none.
    [[nodiscard]] Part* innermostPartOf(pid_t thread, long turn) const;

    /// The same, in its present turn.
    [[nodiscard]] Part* ownPartOf(pid_t thread) const;

    Part& partFor(const Destination& destination);
    long open(Part& part, std::optional<long> aroundTask = {});
    void chooseActiveParts();
    void shareCpuTime(Nanoseconds ofAllThreads);

    pid_t mainThread_ = getpid();
    std::vector<Block> blocks_;                  // in the order of their numbers
    std::map<pid_t, long> turns_;                // the block of the task that a thread works for
    std::map<pid_t, Nanoseconds> cpuTimesThen_;  // of the threads that have a block or a turn
    bool hasEnded_ = false;
    Nanoseconds settledAt_ = 0, cpuTimeThen_ = 0, mainCpuTimeThen_ = 0;
    std::int64_t peakThen_ = 0;
};

}  // namespace recorder
