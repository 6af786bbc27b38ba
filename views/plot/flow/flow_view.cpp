#include "views/plot/flow/flow_view.h"

#include <QKeyEvent>

#include <cmath>

#include "views/plot/flow/flow_items.h"

namespace stagescope {

FlowView::FlowView() {
    setScene(new QGraphicsScene(this));
    setRenderHint(QPainter::Antialiasing);
    setDragMode(ScrollHandDrag);
    setTransformationAnchor(AnchorUnderMouse);
}

double FlowView::fittingScale() const {
    const QSizeF room = maximumViewportSize() - QSize(4, 4);
    return std::min({1.0, room.width() / sceneRect().width(), room.height() / sceneRect().height()});
}

void FlowView::setScale(double scale) {
    scale = std::clamp(scale, 0.05, 3.0);
    setTransform(QTransform::fromScale(scale, scale));
}

void FlowView::fit() {
    setScale(fittingScale());
}

void FlowView::fitReadably() {
    constexpr double smallestReadable = 0.75;
    setScale(std::max(smallestReadable, fittingScale()));
    if (!scene()->selectedItems().isEmpty()) centerOn(scene()->selectedItems().front());
}

void FlowView::wheelEvent(QWheelEvent* event) {
    if (!event->modifiers().testFlag(Qt::ControlModifier)) return QGraphicsView::wheelEvent(event);
    setScale(transform().m11() * std::pow(1.15, event->angleDelta().y() / 120.0));
}

void FlowView::selectTowards(QPointF direction) {
    const QList<QGraphicsItem*> selected = scene()->selectedItems();
    const QPointF from = selected.isEmpty() ? sceneRect().center() - direction * 1e4
                                            : selected.front()->boundingRect().center();
    QGraphicsItem* nearest = nullptr;
    double shortest = INFINITY;
    for (QGraphicsItem* item : scene()->items()) {
        const QPointF way = item->boundingRect().center() - from;
        const double ahead = QPointF::dotProduct(way, direction);
        const double distance = ahead + 2 * (way - ahead * direction).manhattanLength();
        if (!dynamic_cast<FlowBox*>(item) || ahead < 1 || distance >= shortest) continue;
        nearest = item;
        shortest = distance;
    }
    if (!nearest) return;
    scene()->clearSelection();
    nearest->setSelected(true);
    ensureVisible(nearest);
}

void FlowView::keyPressEvent(QKeyEvent* event) {
    if (event->modifiers() & (Qt::AltModifier | Qt::ControlModifier)) return event->ignore();
    switch (event->key()) {
        case Qt::Key_Up: return selectTowards({0, -1});
        case Qt::Key_Down: return selectTowards({0, 1});
        case Qt::Key_Left: return selectTowards({-1, 0});
        case Qt::Key_Right: return selectTowards({1, 0});
        case Qt::Key_Plus:
        case Qt::Key_Equal: return setScale(transform().m11() * 1.25);
        case Qt::Key_Minus: return setScale(transform().m11() / 1.25);
        case Qt::Key_Home: return fit();
        default: QGraphicsView::keyPressEvent(event);
    }
}

}  // namespace stagescope
