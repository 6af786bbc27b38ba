#pragma once

#include <map>

#include "model/io/chunk_calls.h"

namespace stagescope::io {

/// Scratch files of `stagescope record` have this in their paths.
inline constexpr std::string_view recorderMark = "stagescope-record-";

/// Joins a file's chunks, in order, resolving each hash by the latest definition so far.
class Assembler {
public:
    void add(ChunkCalls& chunk);

    /// Puts each thread's calls in order and takes out those of our own recorder.
    void finish();

    Catalogue catalogue;
    Calls calls;
    std::int64_t unusable = 0;
    std::uint64_t firstUnusable = 0;

private:
    std::vector<Id> adoptDefinitions(std::vector<Definition>& definitions);
    Id processOf(const ChunkCalls::Thread& thread);
    [[nodiscard]] std::int64_t inNanoseconds(std::int64_t time) const;
    void removeRecordersCalls();

    std::map<std::pair<char, std::string>, Id> latest_;
    std::map<std::pair<std::string, std::string>, Id> operationIds_;
    std::map<std::pair<std::int64_t, std::string>, Id> processIds_;
    std::map<std::pair<Id, std::int64_t>, Id> threadIds_;
    std::map<std::int64_t, std::int64_t> ranks_;
    IdKeyMap<Id> contextIds_;
};

}  // namespace stagescope::io
