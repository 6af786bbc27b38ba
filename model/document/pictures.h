// The pictures of a Document, as data that is laid out already.
#pragma once

#include <QList>
#include <QRectF>

#include "model/table/table.h"

namespace stagescope::pictures {

struct Flame {
    struct Bar {
        std::string name, figure, description, site;
        std::size_t kind = 0;  // among `kinds`
        int depth = 0;
        double start = 0, width = 0;  // as shares of the whole
    };

    std::vector<Bar> bars;  // each is followed by those below it
    std::vector<std::string> kinds;
};

struct Graph {
    /// In pixels, for text of one width.
    static constexpr double characterWidth = 7.3, lineHeight = 15, padding = 7;

    struct Box {
        QRectF area;
        std::vector<std::string> lines;  // the first is its title
        std::string description, site;
        bool isRound = false;
        double heat = 0;  // from 0 to 1
    };

    struct Arrow {
        QList<QPointF> curve;  // its start, and then three points for each cubic piece
        QPointF tip;
        QRectF label;
        std::vector<std::string> lines;
        std::string description;
        bool isSure = true;
        double heat = 0;
    };

    std::vector<Box> boxes;
    std::vector<Arrow> arrows;
};

/// A figure over time for each of some things, on one scale.
struct Curves {
    struct Curve {
        std::string name, remark;
        std::vector<std::optional<double>> heights;  // evenly spaced, as shares of the highest of any curve
    };

    std::vector<Curve> curves;
};

}  // namespace stagescope::pictures
