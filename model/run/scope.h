#pragma once

#include "model/run/run.h"
#include "model/table/arrange.h"

namespace stagescope {

/// Which part of a run the user is looking at.
struct Selection {
    std::optional<std::string> stage;  // none adds the stages together
    KeySet unticked;                   // keys of the processes view

    bool operator==(const Selection&) const = default;
};

/// A run narrowed to a selection, with its figures added up. Making one reads no file.
struct Scope {
    RunPtr run;
    Selection selection;
    daffodil::Profile profile;

    static Scope of(RunPtr run, Selection selection = {});

    /// The same processes in every stage.
    [[nodiscard]] Scope allStages() const;

    /// A scope for each stage that has a process in this one, in the order they started.
    [[nodiscard]] std::vector<Scope> eachStage() const;
};

using ScopePtr = std::shared_ptr<const Scope>;

/// `unticked` after ticking or unticking the processes with these keys. Processes that a combined file has
/// added together cannot be parted, so they change together.
KeySet withTicks(const Run& run, KeySet unticked, const KeySet& keys, bool ticked);

}  // namespace stagescope
