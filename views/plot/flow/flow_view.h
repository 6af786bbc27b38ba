// The scrolling, zooming view of the flow graph.
#pragma once

#include <QGraphicsView>

namespace stagescope {

class FlowView : public QGraphicsView {
public:
    FlowView();

    /// The whole graph, however small that makes it.
    void fit();

    /// The whole graph if it can still be read then, and otherwise the part around the selection.
    void fitReadably();

protected:
    void wheelEvent(QWheelEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    [[nodiscard]] double fittingScale() const;
    void setScale(double scale);
    void selectTowards(QPointF direction);
};

}  // namespace stagescope
