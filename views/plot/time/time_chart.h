// A pane that shows Tracks, and lets the user move along them.
#pragma once

#include "views/plot/plot.h"
#include "views/plot/time/tracks.h"
#include "views/session/job.h"

namespace stagescope {

class TrackPlot;

class TimeChart : public Plot {
    Q_OBJECT

public:
    TimeChart(const QString& name, const QString& title);

    /// `build` runs off the UI thread, and gives no tracks if there is nothing to show.
    void load(std::function<Tracks(Progress&)> build, const QString& whyEmpty);
    void clear(const QString& reason) override;

    /// Lets the wheel and the keys zoom and pan, and a drag choose a range.
    void setExplorable();

    void shade(const std::optional<SecondsRange>& range);
    void markProcess(const std::string& key);

    /// Where a moment is in the canvas, which is the focus proxy.
    [[nodiscard]] QPoint positionOf(double seconds) const;
    [[nodiscard]] QSize pictureSize() const override;

signals:
    void viewWanted(const std::optional<SecondsRange>& range);   // none for the whole run
    void rangeChosen(const std::optional<SecondsRange>& range);  // none to drop it
    void barClicked(const std::string& stage, const std::string& process);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void paintPicture(QPaintDevice& device, const Preparation& prepare) const override;

private:
    bool explore(QEvent& event);
    bool handleKey(int key);
    void drag(const QMouseEvent& event);
    void view(double begin, double end);
    void zoom(double factor, double about);
    void pan(double widths);

    TrackPlot* plot_;
    bool isExplorable_ = false;
    bool isDrawn_ = false;
    bool isPanning_ = false;
    std::optional<double> dragStart_;
    Job job_;
};

}  // namespace stagescope
