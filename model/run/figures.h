// What an importer keeps for itself, and what the rest of the program may ask of it.
#pragma once

#include <map>

#include "model/base/progress.h"
#include "model/run/costs.h"
#include "model/run/interval.h"
#include "model/table/arrange.h"

namespace stagescope {

struct Run;

/// Which part of a run the user is looking at.
struct Selection {
    std::optional<std::string> stage;  // none adds the stages together
    KeySet unticked;                   // keys of the processes view
    std::optional<Interval> interval;  // narrows only figures that have times of day

    bool operator==(const Selection&) const = default;
};

class SelectedFigures;
using SelectedFiguresPtr = std::shared_ptr<const SelectedFigures>;

/// One importer's figures for a selection. The run must outlive it.
class SelectedFigures {
public:
    virtual ~SelectedFigures() = default;

    /// For each stage that it has figures of.
    [[nodiscard]] virtual std::map<std::string, SelectedFiguresPtr> eachStage() const = 0;

    virtual void addCostsTo(Costs& costs) const = 0;

    // Its columns of three tables, which are joined with those of other importers by their keys.
    [[nodiscard]] virtual Table totals() const = 0;     // one row, with an empty key
    [[nodiscard]] virtual Table stages() const = 0;     // by name
    [[nodiscard]] virtual Table processes() const = 0;  // by Process::key
};

/// All that one importer read.
class ImportedFigures {
public:
    virtual ~ImportedFigures() = default;

    /// Throws Failure and Cancelled.
    [[nodiscard]] virtual SelectedFiguresPtr select(const Run& run, const Selection& selection,
                                                    Progress* progress) const = 0;
};

}  // namespace stagescope
