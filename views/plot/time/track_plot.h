// Draws Tracks with QCustomPlot.
#pragma once

#include "views/plot/plot_style.h"
#include "views/plot/time/tracks.h"

namespace stagescope {

class TrackPlot : public QCustomPlot {
public:
    TrackPlot();

    void present(Tracks tracks);

    /// Moves the axis, and leaves the figures as they are.
    void showRange(const QCPRange& range);
    void shade(const std::optional<SecondsRange>& range);
    void markProcess(const std::string& key);

    [[nodiscard]] QCPAxis* time() const { return axisRect()->axis(QCPAxis::atBottom); }
    [[nodiscard]] const TimeTrack::Bar* barAt(QPoint point) const;

protected:
    bool event(QEvent* event) override;

private:
    void rebuild();
    void addSeries(const TimeTrack& track, QCPAxisRect& rect);
    void addLanes(const TimeTrack& track, QCPAxisRect& rect, int pixelsHigh);
    void paintLanes(QPainter& painter, const TimeTrack& track, const QCPAxisRect& rect) const;
    [[nodiscard]] QString describe(QPoint point) const;

    Tracks tracks_;
    std::optional<SecondsRange> shaded_;
    std::string marked_;
};

}  // namespace stagescope
