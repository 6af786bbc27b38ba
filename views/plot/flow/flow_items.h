// The boxes and arrows of the flow graph.
#pragma once

#include <QGraphicsItem>
#include <QPainterPath>

#include "model/queries/flow/flow.h"
#include "model/queries/flow/graph_layout.h"

namespace stagescope {

/// The sizes that the captions of a flow need in the application's font.
GraphShape shapeOf(const Flow& flow);

class FlowBox : public QGraphicsItem {
public:
    /// `heat` is its time, as a part of the most that any node has.
    FlowBox(const Flow::Node& node, const QRectF& area, const QColor& stage, double heat, bool isMatch);

    [[nodiscard]] QRectF boundingRect() const override { return area_.adjusted(-3, -3, 3, 3); }
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    QStringList caption_;
    QRectF area_;
    QColor stage_;
    double heat_;
    bool isFile_, isMatch_;
};

class FlowArrow : public QGraphicsItem {
public:
    FlowArrow(const Flow::Edge& edge, const GraphLayout::Arrow& layout, double heat);

    [[nodiscard]] QRectF boundingRect() const override { return shape_.boundingRect(); }
    [[nodiscard]] QPainterPath shape() const override { return shape_; }
    void paint(QPainter* painter, const QStyleOptionGraphicsItem* option, QWidget* widget) override;

private:
    QStringList caption_;
    QRectF label_;
    QPainterPath curve_, shape_;
    QPolygonF head_;
    Flow::Evidence evidence_;
    double heat_;
};

}  // namespace stagescope
