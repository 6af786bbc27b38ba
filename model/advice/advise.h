#pragma once

#include "model/run/scope.h"
#include "model/source/sources.h"

namespace stagescope::advice {

/// A row for each finding, the largest saving first. Unless `all` is set, a finding must save 0.25 s, or a
/// tenth of its stage and 20 ms. Reads source files.
Table adviceTable(const Scope& scope, Sources& sources, bool all = false);

/// The titled parts of one finding, for reading: all that the table's own row does not show well.
struct Explanation {
    std::string heading;
    std::vector<std::pair<std::string, std::string>> parts;
};
Explanation explanationOf(const Table& advice, RowIndex row);

/// The gist of the findings on each line of a file as it is now.
std::map<int, std::string> marksIn(const SourceFile& source, const Table& advice);

/// The user's files that the run has calls in, and that can be trusted to be what ran.
std::vector<Path> filesThatRan(const Scope& scope, Sources& sources);

}  // namespace stagescope::advice
