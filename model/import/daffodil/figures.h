// A run's Daffodil profiles, kept exactly as Daffodil adds them up.
#pragma once

#include "model/import/daffodil/profile.h"
#include "model/run/scope.h"

namespace stagescope::daffodil {

class ImportedProfiles : public ImportedFigures {
public:
    explicit ImportedProfiles(std::vector<PartPtr> chosen)
        : parts(std::move(chosen)), processes(processesOf(parts)) {}

    [[nodiscard]] SelectedFiguresPtr select(const Run& run, const Selection& selection,
                                            Progress* progress) const override;

    const std::vector<PartPtr> parts;  // each process is in exactly one
    const std::vector<ProcessEntry> processes;
};

/// Empty if the scope has no profiles.
const Profile& profileOf(const Scope& scope);

}  // namespace stagescope::daffodil
