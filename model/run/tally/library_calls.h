// The calls on the tables of one library, in some processes of a run.
#pragma once

#include <memory>

#include "model/run/caveats.h"
#include "model/run/tally/library.h"
#include "model/run/tally/totals.h"

namespace stagescope::tally {

/// The run must outlive it.
struct LibraryCalls {
    const TableLibrary* library = nullptr;
    const Names* names = nullptr;
    std::shared_ptr<const Totals> byStage;
    std::shared_ptr<const Totals> merged;  // the stages added together
    std::vector<NameId> stages;            // in the order they started
    Caveats caveats;

    static LibraryCalls of(const TableLibrary& library, Totals byStage, const Names& names,
                           const Caveats& caveats);

    /// One for each of `stages`.
    [[nodiscard]] std::vector<LibraryCalls> eachStage() const;

    [[nodiscard]] std::string_view name(NameId id) const { return (*names)[id]; }
    [[nodiscard]] std::string label(NameId method) const { return library->labelOf(name(method)); }
    [[nodiscard]] std::optional<NameId> methodWithLabel(std::string_view wanted) const;
    [[nodiscard]] double processSeconds() const;
    [[nodiscard]] Count calls() const;
    [[nodiscard]] Count tables() const;
};

/// The stages of these processes, in the order they started.
std::vector<NameId> stagesInOrder(const std::vector<ProcessRow>& processes, const Names& names);

}  // namespace stagescope::tally
