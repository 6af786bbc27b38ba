// What trials have shown of a run's patches. It is kept for the user alone, and is a cache.
#pragma once

#include "model/advice/stage_source.h"
#include "model/python/fix.h"
#include "model/run/run.h"

namespace stagescope::advice {

struct TrialNote {
    bool hasPassed = false;
    std::string sentence;          // which quotes no data
    std::optional<double> saving;  // in seconds, as measured
};

struct TrialNotes {
    /// Empty if there are none, or they cannot be read.
    static TrialNotes of(const Run& run);

    /// Does nothing if the home folder cannot be written to.
    void keepFor(const Run& run) const;

    std::map<std::string, TrialNote> ofPatches;  // by their keys
    std::set<std::string> provenTogether;        // with no other edit since the run
};

/// It is the same only for the same edits to the same text.
std::string keyOfPatch(const Fix& patch, const Modules& modules);

}  // namespace stagescope::advice
