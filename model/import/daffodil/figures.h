// A run's Daffodil profiles, kept exactly as Daffodil adds them up, and the calls of other libraries in that
// form.
#pragma once

#include "model/import/daffodil/profile.h"
#include "model/run/method_names.h"
#include "model/run/scope.h"

namespace stagescope::daffodil {

/// The calls of one process on the tables of other libraries. The part lists the process only if no profile
/// does.
struct OtherCalls {
    PartPtr part;
    std::string processKey;
};

class ImportedProfiles : public ImportedFigures {
public:
    explicit ImportedProfiles(std::vector<PartPtr> chosen, std::vector<OtherCalls> otherCalls = {})
        : parts(std::move(chosen)), processes(processesOf(parts)), others(std::move(otherCalls)) {}

    [[nodiscard]] SelectedFiguresPtr select(const Run& run, const Selection& selection,
                                            Progress* progress) const override;

    const std::vector<PartPtr> parts;  // each process is in exactly one
    const std::vector<ProcessEntry> processes;
    const std::vector<OtherCalls> others;
};

/// Null if the run has no table calls.
const ImportedProfiles* profilesOf(const Run& run);

bool hasProfiles(const Run& run);
bool hasOtherLibraries(const Run& run);

/// Daffodil's calls alone. Empty if the scope has no profiles.
const Profile& profileOf(const Scope& scope);

/// Those of every library, whose methods have qualified names.
const Profile& tableCallsOf(const Scope& scope);

/// For a table with such names: withLibraries(), if the run has any other.
Table asShown(const Scope& scope, Table table, LibraryColumn column = LibraryColumn::Shown);

}  // namespace stagescope::daffodil
