// Fingerprints of a trace's processes, by which a copy is recognised.
#pragma once

#include "model/io/summary.h"

// Hashes of a process's calls, which are the same in every copy of its trace, however that is stored.
namespace stagescope::dftracer {

using namespace io;

/// For each process.
std::vector<CallsDigest> digestsOf(const Catalogue& catalogue, const Calls& calls);

/// What CallsDigest::all would be if the trace had been cut after this many calls of the process.
std::uint64_t hashOfFirstCalls(const Catalogue& catalogue, const Calls& calls, Id process,
                               std::uint64_t count);

}  // namespace stagescope::dftracer
