// The pane of a flame graph, with its controls.
#pragma once

#include "views/plot/flame/flame_canvas.h"
#include "views/plot/plot.h"
#include "views/session/job.h"

class QCheckBox;
class QComboBox;
class QPushButton;

namespace stagescope {

class Session;

class FlamePanel : public Plot {
    Q_OBJECT

public:
    explicit FlamePanel(Session& session);

    /// Builds the flame of the session's scope. The zoom and the selection stay on the same stacks.
    void load();

    /// Marks what matches the session's filter.
    void search();

    void clear(const QString& reason) override;

    /// Null while there is nothing to draw.
    [[nodiscard]] std::shared_ptr<const Flame> flame() const { return canvas_->picture().flame; }
    [[nodiscard]] QSize pictureSize() const override;

signals:
    /// The site is empty if the node has none.
    void siteSelected(const std::string& site);

protected:
    void paintPicture(QPaintDevice& device, const Preparation& prepare) const override;

private:
    void listMetrics();
    void showHeading();
    void showSelection();

    Session& session_;
    FlameCanvas* canvas_;
    QPushButton* showAll_;
    QComboBox* direction_;
    QComboBox* metric_;
    QCheckBox* folds_;
    QCheckBox* byChange_;
    QLabel* selection_;
    Job building_;
    Job searching_;
};

}  // namespace stagescope
