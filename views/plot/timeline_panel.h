// The plot of the Timeline page.
#pragma once

#include "model/import/dftracer/timeline.h"
#include "views/plot/plot.h"
#include "views/session/job.h"

namespace stagescope {

class Session;
class TimelinePlot;

/// Bandwidth, calls and each process's busy time, on one time axis. A dragged range goes to the session.
class TimelinePanel : public Plot {
    Q_OBJECT

public:
    explicit TimelinePanel(Session& session);

    /// Bins the visible part of the current scope again.
    void load();
    void showAll();
    void clear(const QString& reason) override;
    [[nodiscard]] QCustomPlot* canvas() const override;

    /// Where a moment, in seconds since the run began, is in the canvas.
    [[nodiscard]] QPoint positionOf(double seconds) const;

private:
    Session& session_;
    TimelinePlot* plot_;
    std::optional<Interval> zoom_;
    bool drawn_ = false;
    Job job_;
};

}  // namespace stagescope
