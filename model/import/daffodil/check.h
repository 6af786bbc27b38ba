// Decides whether a profile is whole, which its format does not say.
#pragma once

#include <map>

#include "model/import/daffodil/part.h"

namespace stagescope::daffodil {

/// What the reader saw of a file's shape.
struct FileShape {
    std::map<std::string_view, std::int64_t> sectionLines;
    std::int64_t lastLine = 0;
    std::string_view lastSection;
    bool lastTableIsClosed = false;  // something follows it, so none of its rows was cut off
    bool hasNamesakesMark = false;
};

/// Throws Failure unless the tables agree with one another and their sums fit. A profile has no end marker,
/// so this is how a file cut between two rows is told from a whole one. Sets the part's magnitude.
void checkWhole(Part& part, const FileShape& shape, const Names& names);

}  // namespace stagescope::daffodil
