// How much of a run's times may be owed to a busy machine.
#pragma once

#include "model/run/scope.h"

namespace stagescope {

class QueuedTime {
public:
    explicit QueuedTime(const Scope& scope);

    /// The row's own share, if its view has one. But a row that waits for a queued thread loses time too, so
    /// it is at least that of the stage which lost most.
    [[nodiscard]] double shareFor(const Table& table, std::optional<RowIndex> row) const;

    double seconds = 0;  // of all the stages
    double worstShare = 0;
};

}  // namespace stagescope
