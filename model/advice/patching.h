// Puts the patches of some findings together, as changes to the user's files.
#pragma once

#include "model/advice/advise.h"
#include "model/optimize/write_files.h"

namespace stagescope::advice {

using Findings = std::vector<const Finding*>;

struct Patching {
    std::vector<optimize::FileChange> files;
    Findings applied;
    Findings leftOut;  // each edits code that one with a larger saving edits too

    /// Throws Failure, and then no file has changed.
    void write() const;
};

/// The findings with these ids, or for "all" those that are listed and have a patch. Throws UsageError.
Findings pick(const Advice& advice, const std::vector<std::string>& ids, bool withSmall);

/// Writes nothing.
Patching patching(const Advice& advice, const Findings& findings);

/// One finding's patch, with each file named as it is imported.
std::string diffOf(const Advice& advice, const Finding& finding);

}  // namespace stagescope::advice
