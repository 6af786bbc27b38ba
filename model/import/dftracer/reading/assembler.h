// Makes the calls of a whole trace from those of its chunks.
#pragma once

#include <map>

#include "model/import/dftracer/reading/chunk_calls.h"

namespace stagescope::dftracer {

/// Joins a trace's chunks, in order, resolving each hash by the latest definition so far.
class Assembler {
public:
    /// `linesBefore` counts the lines of the trace's earlier files.
    void add(ChunkCalls& chunk, std::uint32_t linesBefore);

    /// Puts each thread's calls in order and takes out those of our own recorder.
    void finish();

    Catalogue catalogue;
    Calls calls;
    std::int64_t unusable = 0;
    std::uint64_t firstUnusable = 0;
    std::int64_t untimed = 0;  // calls whose start is not on the clock of the others
    std::uint32_t firstUntimed = std::numeric_limits<std::uint32_t>::max();

private:
    std::vector<Id> adoptDefinitions(std::vector<Definition>& definitions);
    Id processOf(const ChunkCalls::Thread& thread);
    /// By default within half the range, so that a start and a duration can always be added.
    [[nodiscard]] std::int64_t inNanoseconds(std::int64_t time,
                                             std::int64_t most = std::numeric_limits<std::int64_t>::max() /
                                                                 2) const;
    void cover(Id process, const Interval& time);
    void removeRecordersCalls();
    void setUntimedCallsApart();

    std::map<std::pair<char, std::string>, Id> latest_;
    std::map<std::pair<std::string, std::string>, Id> operationIds_;
    std::map<std::pair<std::int64_t, std::string>, Id> processIds_;
    std::map<std::pair<Id, std::int64_t>, Id> threadIds_;
    std::map<std::int64_t, std::int64_t> ranks_;
    IdKeyMap<Id> contextIds_;
    std::vector<Interval> spansOffCalendar_;  // for each process
};

}  // namespace stagescope::dftracer
