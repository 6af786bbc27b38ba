// A run's traces, kept with their calls for the timeline and the events.
#pragma once

#include "model/io/traces.h"
#include "model/run/scope.h"

namespace stagescope::io {

class ImportedTraces : public ImportedFigures {
public:
    [[nodiscard]] SelectedFiguresPtr select(const Run& run, const Selection& selection,
                                            Progress* progress) const override;

    std::vector<StagedTrace> traces;
};

/// Empty if the scope has no traces.
const Traces& tracesOf(const Scope& scope);

}  // namespace stagescope::io
