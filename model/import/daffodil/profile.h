// The files of a selection, added together.
#pragma once

#include <set>

#include "model/import/daffodil/combine.h"

namespace stagescope::daffodil {

/// A process of a part. `dafSeconds` and `calls` are known unless a combined file has added it to others.
struct ProcessEntry {
    const Part* part = nullptr;
    const ProcessRow* process = nullptr;
    std::optional<double> dafSeconds;
    std::optional<Count> calls;
    std::string_view key;  // if another importer has listed the process, and so chosen its key
};

/// The figures of some processes of a run, ready for tables and the report. The run must outlive it.
struct Profile {
    const Names* names = nullptr;
    std::shared_ptr<const Totals> byStage;
    std::shared_ptr<const Totals> merged;  // the stages added together
    std::vector<NameId> stages;            // in the order they started
    Caveats caveats;

    static Profile of(Totals byStage, const Names& names, const Caveats& caveats);

    /// A profile for each of `stages`.
    [[nodiscard]] std::vector<Profile> eachStage() const;

    [[nodiscard]] std::string_view name(NameId id) const { return (*names)[id]; }
    [[nodiscard]] double dafSeconds() const;
    [[nodiscard]] double processSeconds() const;
    [[nodiscard]] Count calls() const;
    [[nodiscard]] Count tables() const;
};

/// The stages of these processes, in the order they started.
std::vector<NameId> stagesInOrder(const std::vector<ProcessRow>& processes, const Names& names);

std::vector<ProcessEntry> processesOf(std::span<const PartPtr> parts);

}  // namespace stagescope::daffodil
