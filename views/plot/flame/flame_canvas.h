// Draws a Flame, with its root at the top, and lets the user select and zoom.
#pragma once

#include <QAbstractScrollArea>
#include <QStaticText>

#include "model/queries/stacks/flame.h"

namespace stagescope {

/// A flame, with all about it that takes time to work out.
struct FlamePicture {
    std::shared_ptr<const Flame> flame;
    std::shared_ptr<const std::vector<double>> totalsBefore;  // null without a baseline
    std::shared_ptr<const Flame::Matches> matches;            // null without a search

    [[nodiscard]] std::vector<std::string> describe(Flame::Id node) const;
};

class FlameCanvas : public QAbstractScrollArea {
    Q_OBJECT

public:
    static constexpr double opacity = 0.5;

    FlameCanvas();

    void present(FlamePicture picture, Flame::Id zoomed, Flame::Id selected);
    [[nodiscard]] const FlamePicture& picture() const { return picture_; }
    [[nodiscard]] Flame::Id zoomed() const { return zoomed_; }
    [[nodiscard]] Flame::Id selected() const { return selected_; }

    void zoomTo(Flame::Id node);

    /// Within the viewport.
    [[nodiscard]] QRectF areaOf(Flame::Id node) const;

    /// Of all the rows, however many are in view.
    [[nodiscard]] QSize wholeSize() const;
    void paintRows(QPainter& painter, int firstRow, int rows) const;

signals:
    void selectionChanged();
    void zoomChanged();

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void changeEvent(QEvent* event) override;
    bool viewportEvent(QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] int rowHeight() const { return fontMetrics().height() + 5; }
    [[nodiscard]] double pixelsPerUnit() const;
    [[nodiscard]] QRectF areaOf(Flame::Id node, int firstRow) const;
    [[nodiscard]] Flame::Id nodeAt(QPoint point) const;
    [[nodiscard]] QColor colourOf(Flame::Id node) const;
    [[nodiscard]] Flame::Id neighbour(int key) const;
    void forEachVisible(int lastRow, const std::function<void(Flame::Id)>& visit) const;
    void paintLabel(QPainter& painter, Flame::Id label, const QRectF& area) const;
    void select(Flame::Id node);
    void measureDepth();

    FlamePicture picture_;
    Flame::Id zoomed_ = Flame::root;
    Flame::Id selected_ = Flame::root;
    int rows_ = 0;
    mutable QHash<std::pair<Flame::Id, int>, QStaticText> texts_;  // by label and room
};

}  // namespace stagescope
