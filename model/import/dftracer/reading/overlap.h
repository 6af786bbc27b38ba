// Trace files that have a process in common: copies of one another, or parts of one whole.
#pragma once

#include "model/io/traces.h"

namespace stagescope::dftracer {

using namespace io;

/// Takes out each part whose calls are all in earlier ones, with a note. A copy may be renamed, compressed,
/// cut short or merged with others. Throws Failure if a part repeats some calls and adds others.
void removeCopies(std::vector<StagedTrace>& parts, std::vector<Problem>& problems, Progress& progress);

/// Groups of parts, by position, that must be read as one because the functions in one file can be the
/// callers of the calls in another. Every part is in exactly one group.
std::vector<std::vector<std::size_t>> groupsSharingThreads(const std::vector<StagedTrace>& parts);

/// Whether two records of one host and pid are two processes all the same, as in separate sandboxes.
bool ranSideBySide(const TracedProcess& one, const TracedProcess& other);

}  // namespace stagescope::dftracer
