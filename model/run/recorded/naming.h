// How the views of recordings name a call path, and the tables that were made at the end of one.
#pragma once

#include "model/run/recorded/process.h"

namespace stagescope::recording {

/// Between a line and the line that called it.
inline constexpr std::string_view calledBy = " ← ";

std::string siteOf(const RecordedProcess& process, Costs::Id path);

/// The lines of the user's own code that led there, innermost first. One that recursion repeats is given
/// once.
std::string callersOf(const RecordedProcess& process, Costs::Id path);

/// The site and its callers.
std::string wholePathOf(const RecordedProcess& process, Costs::Id path);

/// rowKey({site, how, callers}), which is the same in every process.
std::string originKey(const RecordedProcess& process, std::size_t origin);

/// As in "process 12 at job.py:10 in merge with 1.0 GiB"; empty if its snapshot does not say.
std::string lastSeenInWords(const RecordedProcess& process);

}  // namespace stagescope::recording
