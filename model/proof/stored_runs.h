// What two stored runs say of each other's outputs.
#pragma once

#include "model/proof/ignored.h"
#include "model/run/run.h"

namespace stagescope {

/// What `prove` saw, if it made the later run from this baseline. Otherwise their digests are compared.
ProofNotes proofNotesOf(const Run& before, const Run& after, const std::optional<std::string>& stage,
                        const Ignored& ignored);

/// The ids of its commands, each once.
std::vector<std::string> idsOf(const std::vector<StageEntry>& recordings);

/// Why these recordings cannot be part of a proof, each as a clause.
std::vector<std::string> blindSpotsOf(const Run& run, const std::optional<std::string>& stage = {});

/// The comparison of an output that only one side has, or that one side deletes. None if both have content.
std::optional<OutputComparison> comparePresence(const OutputNote* before, const OutputNote* after);

}  // namespace stagescope
