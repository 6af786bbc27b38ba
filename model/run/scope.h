#pragma once

#include "model/run/run.h"
#include "model/table/arrange.h"

namespace stagescope {

/// Which part of a run the user is looking at.
struct Selection {
    std::optional<std::string> stage;      // none adds the stages together
    KeySet unticked;                       // keys of the processes view
    std::optional<io::Interval> interval;  // narrows traces only: a profile has no times of day

    bool operator==(const Selection&) const = default;
};

/// A run narrowed to a selection, with its figures added up. Making one reads no file, except that an
/// interval needs the traces' calls.
struct Scope {
    RunPtr run;
    Selection selection;
    daffodil::Profile profile;
    io::Profile io;

    static Scope of(RunPtr run, Selection selection = {}, Progress* progress = nullptr);

    /// The same processes in every stage.
    [[nodiscard]] Scope allStages() const;

    /// A scope for each stage that has a process in this one, in the order they started.
    [[nodiscard]] std::vector<Scope> eachStage() const;

    /// Of its profiles and traces together.
    [[nodiscard]] std::size_t processCount() const;
};

using ScopePtr = std::shared_ptr<const Scope>;

/// `unticked` after ticking or unticking the processes with these keys. Processes that a combined file has
/// added together cannot be parted, so they change together.
KeySet withTicks(const Run& run, KeySet unticked, KeySet keys, bool ticked);

}  // namespace stagescope
