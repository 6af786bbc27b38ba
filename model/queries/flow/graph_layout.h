// Places the boxes and arrows of a graph, by running Graphviz's dot.
#pragma once

#include <QList>
#include <QRectF>

#include <vector>

namespace stagescope {

/// Only sizes go to dot, and never a name.
struct GraphShape {
    struct Arrow {
        std::size_t from = 0, to = 0;
        QSizeF label;
    };

    std::vector<QSizeF> boxes;
    std::vector<Arrow> arrows;
};

/// In the order of the shape's boxes and arrows. Arrows point down.
struct GraphLayout {
    struct Arrow {
        QList<QPointF> curve;  // its start, and then three points for each cubic piece
        QPointF tip;
        QRectF label;
    };

    std::vector<QRectF> boxes;
    std::vector<Arrow> arrows;
};

/// Throws Failure and Cancelled.
GraphLayout layOutGraph(const GraphShape& shape);

}  // namespace stagescope
