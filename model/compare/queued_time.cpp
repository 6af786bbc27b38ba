#include "model/compare/queued_time.h"

#include "model/run/recorded/queueing.h"

namespace stagescope {

QueuedTime::QueuedTime(const Scope& scope) {
    constexpr double leastSeconds = 0.05;
    for (const auto& [stage, group] : recording::recordingsOf(scope).byStage()) {
        const auto [queued, running, ownShare] = recording::Queueing::of(group);
        seconds += queued;
        if (queued >= leastSeconds) worstShare = std::max(worstShare, queued / (queued + running));
    }
}

double QueuedTime::shareFor(const Table& table, std::optional<RowIndex> row) const {
    if (!row || !table.findColumn("queued_seconds") || !table.findColumn("seconds")) return worstShare;
    const Cell own =
        quotient(numberOf(table.at(*row, "queued_seconds")), numberOf(table.at(*row, "seconds")));
    return std::clamp(numberOf(own), worstShare, 1.0);
}

}  // namespace stagescope
